#pragma once

#include "data/splits.h"
#include "runs/run_folder.h"
#include "train/checkpoints.h"
#include "train/distributed/ranks.h"

namespace miva {

// Where a run is kept. Only rank 0 has one.
struct RunStore {
  RunStore(const fs::path& run, RunFolder::Opening opening) : folder(run, opening), checkpoints(folder.path()) {}

  RunFolder folder;
  Checkpoints checkpoints;
};

// Trains from `state`, whose optimizer is empty at the start of a run, through each stage until its last epoch or
// until dev stops improving. Returns the run's summary.
Json run_epochs(Checkpoint state, const Splits& splits, const std::string& precision, const fs::path& run,
                RunStore* store, Ranks& ranks);

}  // namespace miva
