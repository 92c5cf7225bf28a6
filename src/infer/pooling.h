#pragma once

#include "eval/eval_set.h"

namespace miva {

// One run's answers to one set of games.
struct RunAnswers {
  EvalSet eval_set;       // without submissions
  Submission submission;  // with one seed
};

// The folds of one seed as one entry. Its games are sorted, so that systems with other folds still meet on them. With
// folds by player, a game is in several, and each line is taken from the one that has its label.
RunAnswers pool_folds(const std::map<int, RunAnswers>& folds, int of, bool by_player);

}  // namespace miva
