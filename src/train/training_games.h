#pragma once

#include "runs/provenance.h"
#include "runs/run_folder.h"
#include "train/trainer.h"

namespace miva {

struct TrainingGames {
  Splits splits;  // all but the tests have their modalities
  Sources sources;
  Lineage lineage;                   // of the model, once it is trained on these
  std::vector<Modality> modalities;  // those that came from outside the transcripts
};

// `resumed` is the run that is being carried on, if any. Unless it `extracts`, the features must be in their folder
// already. Refuses games that would leak.
TrainingGames load_training_games(const TrainRequest& request, const std::optional<RunRecord>& resumed, Device device,
                                  bool extracts);

}  // namespace miva
