#include "eval/paired.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "eval/intervals.h"

namespace miva {
namespace {

// AUC depends only on the order of a system's lie scores, so its games can be mixed with another's once both are ranks.
void rank_lie_scores(Answers& answers) {
  const auto score_of = [](const Answer& answer) {
    return lie_score(answer.probabilities[kTruth], answer.probabilities[kLie]);
  };
  std::vector<double> scores;
  for (const Answer& answer : answers) {
    if (!answer.probabilities.empty() && answer.gold.veracity.value_or(kNeutral) != kNeutral)
      scores.push_back(score_of(answer));
  }
  std::ranges::sort(scores);
  for (Answer& answer : answers) {
    if (answer.probabilities.empty()) continue;
    const auto ties = std::ranges::equal_range(scores, score_of(answer));
    const double rank = static_cast<double>(ties.begin() - scores.begin()) + (static_cast<double>(ties.size()) / 2);
    answer.probabilities[kLie] = rank / static_cast<double>(scores.size() + 1);
    answer.probabilities[kTruth] = 1 - answer.probabilities[kLie];
  }
}

// Each scores a seed of `a` as the first games, and a seed of `b` as those after them.
std::vector<Scorer> join_seeds(const std::vector<Answers>& a, const std::vector<Answers>& b, size_t games,
                               const Schema& schema) {
  std::vector<Scorer> scorers;
  for (size_t pair = 0; pair < std::lcm(a.size(), b.size()); ++pair) {
    Answers both = a[pair % a.size()];
    for (const Answer& answer : b[pair % b.size()]) both.emplace_back(answer).game += games;
    scorers.emplace_back(both, schema);
  }
  return scorers;
}

Figures difference(Figures a, const Figures& b) {
  std::erase_if(a, [&](const auto& figure) { return !b.contains(figure.first); });
  for (auto& [name, value] : a) value -= b.at(name);
  return a;
}

void compare(size_t a, size_t b, const EvalSet& eval_set, std::vector<Difference>& differences) {
  const std::vector<Answers> answers_a = answers_of_seeds(eval_set.submissions[a].seeds, eval_set.games);
  const std::vector<Answers> answers_b = answers_of_seeds(eval_set.submissions[b].seeds, eval_set.games);
  const std::vector<Scorer> seeds_a = make_scorers(answers_a, eval_set.schema);
  const std::vector<Scorer> seeds_b = make_scorers(answers_b, eval_set.schema);
  const auto lead = [&](const std::vector<int>& copies) {
    return difference(mean_score(seeds_a, copies), mean_score(seeds_b, copies));
  };
  const Figures leads = lead(std::vector<int>(seeds_a.front().games(), 1));
  const auto intervals = jackknife(seeds_a.front(), lead);
  const bool has_enough = seeds_a.front().labelled_games().size() >= kFewestGamesForTest;
  const Figures p_values = has_enough ? swap_test(answers_a, answers_b, eval_set.schema) : Figures();

  for (const auto& [title, figure] : {std::pair<std::string, std::string>{"Macro-F1", "veracity.macro_f1"},
                                      {"Lie F1", "veracity.lie_f1"},
                                      {"Lie AUC", "veracity.lie_auc"},
                                      {"Strategy F1", "strategy.avg_f1"}}) {
    if (!leads.contains(figure)) continue;
    Difference& added = differences.emplace_back(a, b, title, figure, leads.at(figure));
    if (intervals.contains(figure)) added.interval = intervals.at(figure);
    if (has_enough) added.p = p_values.at(figure);
  }
}

}  // namespace

Figures swap_test(std::vector<Answers> a, std::vector<Answers> b, const Schema& schema) {
  constexpr size_t kMostGamesListed = 12;
  constexpr double kRounding = 1e-9;
  std::ranges::for_each(a, rank_lie_scores);
  std::ranges::for_each(b, rank_lie_scores);
  const Scorer first(a.front(), schema);
  const std::vector<size_t> games = first.labelled_games();
  const std::vector<Scorer> both = join_seeds(a, b, first.games(), schema);

  // Swapping every game only turns the sign, so the last need never be swapped. The first way swaps none.
  const size_t ways = size_t{1} << (std::clamp<size_t>(games.size(), 1, kMostGamesListed) - 1);
  Figures seen;
  Figures p_values;
  for (size_t way = 0; way < ways; ++way) {
    Random random{way};
    std::vector<int> one(2 * first.games());
    std::vector<int> other = one;
    for (size_t at = 0; at < games.size(); ++at) {
      const bool swaps = games.size() <= kMostGamesListed ? (way >> at & 1U) != 0 : way > 0 && random.chance(0.5);
      (swaps ? other : one)[games[at]] = 1;
      (swaps ? one : other)[games[at] + first.games()] = 1;
    }
    const Figures leads = difference(mean_score(both, one), mean_score(both, other));
    if (way == 0) seen = leads;
    for (const auto& [name, lead] : leads) {
      if (std::abs(lead) >= std::abs(seen[name]) - kRounding) p_values[name] += 1 / static_cast<double>(ways);
    }
  }
  return p_values;
}

std::vector<Difference> differences_of(const EvalSet& eval_set) {
  std::vector<Difference> differences;
  for (size_t a = 0; a < eval_set.submissions.size(); ++a) {
    for (size_t b = a + 1; b < eval_set.submissions.size(); ++b) compare(a, b, eval_set, differences);
  }
  return differences;
}

Grid paired_table(const EvalSet& eval_set, const std::vector<Difference>& differences) {
  Grid grid = {{"A", "B", "Figure", "A less B", "95% interval", "p"}};
  for (const auto& [a, b, title, figure, lead, interval, p] : differences) {
    const auto cell = [decimals = figure.ends_with("auc") ? 3 : 1](double value) {
      return fmt::format("{:+.{}f}", value, decimals);
    };
    grid.push_back({row_name(eval_set.submissions[a]), row_name(eval_set.submissions[b]), title, cell(lead),
                    interval ? cell(interval->first) + " to " + cell(interval->second) : "-",
                    p ? fmt::format("{:.4f}", *p) : "too few games"});
  }
  return grid;
}

}  // namespace miva
