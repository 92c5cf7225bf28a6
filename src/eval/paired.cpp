#include "eval/paired.h"

#include <algorithm>
#include <cmath>

namespace miva {
namespace {

struct Side {
  std::string name;
  Summary summary;
  Samples resamples;
};

Side side_of(const Entrant& entrant, const Contest& contest) {
  std::vector<Answers> seeds;
  seeds.reserve(entrant.seeds.size());
  for (const auto& predictions : entrant.seeds)
    seeds.push_back(make_answers(contest.games, predictions, contest.schema, fallback_class(contest.schema)));
  return {full_name(entrant), summarize(seeds, contest.schema), bootstrap(seeds, contest.schema)};
}

std::vector<std::string> compare(const Side& a, const Side& b, const std::string& figure) {
  const int decimals = figure.ends_with("auc") ? 3 : 1;
  const std::string difference =
      fmt::format("{:+.{}f}", a.summary.figures.at(figure).mean - b.summary.figures.at(figure).mean, decimals);
  std::vector<double> differences;
  if (a.resamples.contains(figure) && b.resamples.contains(figure)) {
    std::ranges::transform(a.resamples.at(figure), b.resamples.at(figure), std::back_inserter(differences),
                           std::minus());
  }
  std::erase_if(differences, [](double value) { return std::isnan(value); });
  const auto interval = middle_95(differences);
  if (!interval) return {difference, "-", "-"};
  const auto against = std::min(std::ranges::count_if(differences, [](double d) { return d <= 0; }),
                                std::ranges::count_if(differences, [](double d) { return d >= 0; }));
  const double p = std::min(1.0, 2 * static_cast<double>(against + 1) / static_cast<double>(differences.size() + 1));
  return {difference, fmt::format("{0:+.{2}f} to {1:+.{2}f}", interval->first, interval->second, decimals),
          fmt::format("{:.3f}", p)};
}

}  // namespace

Grid paired_table(const Contest& contest) {
  Grid grid = {{"A", "B", "Figure", "A less B", "95% interval", "p"}};
  if (contest.entrants.size() < 2) return grid;
  std::vector<Side> sides;
  sides.reserve(contest.entrants.size());
  for (const Entrant& entrant : contest.entrants) sides.push_back(side_of(entrant, contest));
  for (auto a = sides.begin(); a != sides.end(); ++a) {
    for (auto b = a + 1; b != sides.end(); ++b) {
      for (const auto& [title, figure] : {std::pair{"Macro-F1", "veracity.macro_f1"},
                                          {"Lie F1", "veracity.lie_f1"},
                                          {"Lie AUC", "veracity.lie_auc"},
                                          {"Strategy F1", "strategy.avg_f1"}}) {
        if (!a->summary.figures.contains(figure) || !b->summary.figures.contains(figure)) continue;
        grid.push_back({a->name, b->name, title});
        std::ranges::move(compare(*a, *b, figure), std::back_inserter(grid.back()));
      }
    }
  }
  return grid;
}

}  // namespace miva
