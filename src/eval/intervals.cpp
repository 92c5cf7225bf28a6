#include "eval/intervals.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace miva {
namespace {

// The 97.5th percentile of Student's t: exact for two degrees of freedom or fewer, and then by Fisher's series.
double student_t(size_t freedom) {
  if (freedom <= 2) return freedom == 1 ? 12.706 : 4.303;
  const double x = 1 / static_cast<double>(freedom);
  return 1.95996 + (x * (2.37227 + (x * (2.8225 + (x * (2.55585 + (x * 1.58953)))))));
}

}  // namespace

std::map<std::string, Interval> jackknife(size_t all_games, const std::vector<size_t>& games,
                                          const ScoreOfCopies& score) {
  constexpr size_t kMostGroups = 100;  // of games that are left out together, so that the cost stays linear

  const size_t groups = std::min(games.size(), kMostGroups);
  if (groups < 2) return {};
  std::map<std::string, std::vector<double>> without;
  for (size_t group = 0; group < groups; ++group) {
    std::vector<int> copies(all_games, 1);
    for (size_t at = group; at < games.size(); at += groups) copies[games[at]] = 0;
    for (const auto& [name, value] : score(copies)) without[name].push_back(value);
  }
  const auto count = static_cast<double>(groups);
  std::map<std::string, Interval> intervals;
  for (const auto& [name, whole] : score(std::vector<int>(all_games, 1))) {
    const std::vector<double>& values = without[name];
    if (values.size() < groups) continue;
    const double centre = std::reduce(values.begin(), values.end()) / count;
    double squares = 0;
    for (const double value : values) squares += (value - centre) * (value - centre);
    const double reach = student_t(groups - 1) * std::sqrt(squares * (count - 1) / count);
    intervals[name] = {whole - reach, whole + reach};
  }
  return intervals;
}

std::map<std::string, std::vector<double>> figures_of_seeds(const std::vector<Scorer>& seeds,
                                                            const std::vector<int>& copies) {
  std::map<std::string, std::vector<double>> figures;
  for (const Scorer& seed : seeds) {
    for (const auto& [name, value] : seed.score(copies)) figures[name].push_back(value);
  }
  std::erase_if(figures, [&](const auto& figure) { return figure.second.size() < seeds.size(); });
  return figures;
}

Figures mean_score(const std::vector<Scorer>& seeds, const std::vector<int>& copies) {
  Figures means;
  for (const auto& [name, values] : figures_of_seeds(seeds, copies)) {
    for (const double value : values) means[name] += value / static_cast<double>(seeds.size());
  }
  return means;
}

std::vector<Scorer> make_scorers(const std::vector<Answers>& seeds, const Schema& schema) {
  std::vector<Scorer> scorers;
  scorers.reserve(seeds.size());
  for (const Answers& answers : seeds) scorers.emplace_back(answers, schema);
  return scorers;
}

}  // namespace miva
