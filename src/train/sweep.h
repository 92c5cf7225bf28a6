#pragma once

#include <string>
#include <vector>

#include "train/trainer.h"

namespace miva {

struct SweepRequest {
  fs::path config;
  std::vector<std::string> settings;  // for every run
  std::vector<std::string> grid;      // each "train.epochs=2,3,4"
  int seeds = 1;                      // counted up from the config's
  int folds = 0;
  TrainRequest each;  // its config and data are not used, and its `out` gets a folder for each run
  std::vector<fs::path> data;
  bool scores_tests = false;      // the runs' own
  std::vector<fs::path> test_on;  // other games
};

// Trains each seed and fold of each point of the grid, or what is left of that, a run to each rank. On rank 0 it
// returns, and writes to sweep.json, each point's figures on dev or on its pooled folds, with those of earlier sweeps
// into the folder. Test games are scored only if that is asked for.
Json sweep(const SweepRequest& request, Ranks& ranks);

}  // namespace miva
