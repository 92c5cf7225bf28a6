#pragma once

#include "train/run_folder.h"
#include "train/trainer.h"

namespace miva {

struct TrainingGames {
  Splits splits;  // train and dev have their face and body features
  Sources sources;
  std::optional<VideoSettings> video;
};

// Unless it `extracts`, the features must be in their folder already.
TrainingGames load_training_games(const TrainRequest& request, Device device, bool extracts);

}  // namespace miva
