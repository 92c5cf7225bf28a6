#pragma once

#include "base/grid.h"
#include "eval/eval_set.h"

namespace miva {

// With fewer, no difference can have a p below 0.05.
constexpr size_t kFewestGamesForTest = 6;

// Two-sided p-values for the differences between two systems' figures, each a mean over its seeds. If the two are
// equally good, it does not matter which of them answered a game, so every way of swapping them game by game is as
// likely as what was seen. Beyond twelve games, 2,047 ways are drawn.
Figures swap_test(std::vector<Answers> a, std::vector<Answers> b, const Schema& schema);

// How far one system is ahead of another in a headline figure.
struct Difference {
  size_t a = 0;  // places among the set's submissions
  size_t b = 0;
  std::string title;
  std::string figure;
  double lead = 0;  // of a
  std::optional<Interval> interval;
  std::optional<double> p;  // unless the games are too few
};

std::vector<Difference> differences_of(const EvalSet& eval_set);  // of each two systems
Grid paired_table(const EvalSet& eval_set, const std::vector<Difference>& differences);

}  // namespace miva
