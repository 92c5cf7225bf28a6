#pragma once

#include <cstdint>
#include <span>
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
  bool by_player = false;  // then a game is in several splits, each with the labels of its own players
  Schema schema = werewolf_schema();
};

// An eighth of the games each go to dev and test, and at least one.
Splits split_by_game(std::vector<Game> games, uint64_t seed, const std::string& place);

// Pools train and dev, and makes one of `folds` parts the dev games. A recording's games stay together.
void refold(Splits& splits, int folds, int fold);

// An eighth of the speakers each go to dev and test.
Splits split_by_player(const std::vector<Game>& games, uint64_t seed, const std::string& place);

// A corpus's folders or files called train, dev (or val or validation) and test. The last two may be empty.
struct Parts {
  fs::path train;
  fs::path dev;
  fs::path test;
};
std::optional<Parts> find_parts(const fs::path& folder);

// By the corpus's parts or its split column, or else split here.
Splits read_splits(const fs::path& folder, const Schema& schema, uint64_t seed, bool by_player = false);

// Refuses one of the benchmark's test games, and any YouTube game from the same video as one.
void refuse_test_game(const std::string& id, const std::string& place);

// The same for all of train and dev, and also refuses a game that is in two splits, even under another name.
void refuse_leaks(const Splits& splits);

// Changes when the games' lines, labels or dealt cards do.
std::string games_fingerprint(std::span<const Game> games);
// And this, when anything else does that a model is trained on.
std::string whole_fingerprint(const Game& game);

}  // namespace miva
