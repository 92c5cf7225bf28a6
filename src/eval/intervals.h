#pragma once

#include <functional>
#include <map>
#include <utility>

#include "eval/metrics.h"

namespace miva {

using Interval = std::pair<double, double>;

// 95% intervals by the jackknife, which leaves out each game in turn, with Student's t. Lines of one game are far from
// independent, and with eight games the bootstrap's intervals are too narrow. `score` takes how many copies of each of
// the scorer's games count. A single game has no interval, nor has a figure that needs one particular game.
std::map<std::string, Interval> jackknife(const Scorer& scorer,
                                          const std::function<Figures(const std::vector<int>&)>& score);

Figures mean_score(const std::vector<Scorer>& seeds, const std::vector<int>& copies);
std::vector<Scorer> make_scorers(const std::vector<Answers>& seeds, const Schema& schema);

}  // namespace miva
