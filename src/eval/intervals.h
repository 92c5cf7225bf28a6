#pragma once

#include <functional>
#include <map>
#include <utility>

#include "eval/metrics.h"

namespace miva {

using Interval = std::pair<double, double>;

using ScoreOfCopies = std::function<Figures(const std::vector<int>&)>;  // takes how many copies of each game count

// 95% intervals by the jackknife, which leaves out each of the labelled `games` in turn, with Student's t. Lines of one
// game are far from independent, and with eight games the bootstrap's intervals are too narrow. A single game has no
// interval, nor has a figure that needs one particular game.
std::map<std::string, Interval> jackknife(size_t all_games, const std::vector<size_t>& games,
                                          const ScoreOfCopies& score);
inline std::map<std::string, Interval> jackknife(const Scorer& scorer, const ScoreOfCopies& score) {
  return jackknife(scorer.games(), scorer.labelled_games(), score);
}

// Only those that every seed has: a file may lack the probabilities or strategies that its fellows give.
std::map<std::string, std::vector<double>> figures_of_seeds(const std::vector<Scorer>& seeds,
                                                            const std::vector<int>& copies);
Figures mean_score(const std::vector<Scorer>& seeds, const std::vector<int>& copies);
std::vector<Scorer> make_scorers(const std::vector<Answers>& seeds, const Schema& schema);

}  // namespace miva
