#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "data/game.h"
#include "data/lineage.h"
#include "data/schema.h"

namespace miva {

// This file and player_splits.h alone decide which games are train, dev and test; `refuse_leaks` then checks the
// outcome.

constexpr size_t kHeldOutOneIn = 8;  // games or players, for dev and for test

struct TestSet {
  std::string name;
  std::vector<Game> games;
};

struct Splits {
  std::vector<Game> train;
  std::vector<Game> dev;  // chooses the epoch and thresholds
  std::vector<TestSet> tests;
  std::vector<Game> fold;  // what a run of a cross-validation is scored on
  bool simulated = false;
  bool by_player = false;  // then a game is in several splits, each with the labels of its own players
  bool drawn = false;      // whether the seed had a part in it
  Schema schema;
  std::map<std::string, std::set<std::string>> held_out_players;  // by split, if it is `by_player`
  // Of train and dev together, if each seed or fold learns from another part of their labels. It tells which runs
  // belong together.
  std::string pool;
};

struct SplitPlan {
  uint64_t seed = 1;
  bool by_player = false;
  Lineage seen;  // by the model that training starts from
  std::map<std::string, std::vector<std::string>>
      drawn;                                         // by split, the ids of an earlier draw by game that is to stand
  TextVersion text_version = TextVersion::kUnicode;  // by which players are told apart
  std::set<std::string> added;                       // the ids of games from other corpora, which `drawn` lists too
};

// As the games are marked, if they are. Otherwise an eighth of the games, or of the speakers, each go to dev and test;
// those games are drawn from the ones that have not been seen. `place` names the corpus in errors.
Splits assign_splits(std::vector<Game> games, const SplitPlan& plan, const std::string& place);

// Pools train and dev, and cuts them into `folds` parts, in which a recording's games stay together. Part `fold`
// becomes dev.
void refold(Splits& splits, int folds, int fold);

// After `refold`: sets that part aside as the fold to score, and makes dev of an eighth of the training games.
void set_fold_aside(Splits& splits);

// For a learning curve. With one seed, a smaller share is part of a larger.
void keep_training_share(Splits& splits, double share, uint64_t seed);

// The games that a corpus marks for training, or all if it marks none.
std::vector<Game> marked_for_training(std::vector<Game> games);

std::vector<const Game*> games_not_for_test(const std::vector<Game>& games);  // by their marks

}  // namespace miva
