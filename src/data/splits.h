#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/files.h"
#include "data/game.h"
#include "data/schema.h"

namespace miva {

struct TestSet {
  std::string name;
  std::vector<Game> games;
};

struct Splits {
  std::vector<Game> train;
  std::vector<Game> dev;
  std::vector<TestSet> tests;
  bool simulated = false;
};

// An eighth of the games each go to dev and test, and at least one.
Splits split_by_game(std::vector<Game> games, uint64_t seed, const std::string& place);

// Pools train and dev, and makes one of `folds` parts the dev games. A recording's games stay together.
void refold(Splits& splits, int folds, int fold);

// A folder with train/, dev/ and perhaps test/, or else any corpus, which is split by game.
Splits read_splits(const fs::path& folder, const Schema& schema, uint64_t seed);

// Refuses one of the benchmark's test games, and any YouTube game from the same video as one.
void refuse_test_game(const std::string& id, const std::string& place);

// The same for all of train and dev, and also refuses a game that is in two splits, even under another name.
void refuse_leaks(const Splits& splits);

// Changes when the games' lines, labels or dealt cards do.
std::string games_fingerprint(const std::vector<Game>& games);

}  // namespace miva
