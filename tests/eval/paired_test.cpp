#include "eval/paired.h"

#include <fmt/format.h>

#include "base/random.h"
#include "eval/summary.h"
#include "support/support.h"

namespace miva {
namespace {

// The second system is right on three lines fewer in each game. Games differ far more than that.
EvalSet steady_lead(int games) {
  EvalSet eval_set{.schema = benchmark_schema(),
                   .submissions = {{.name = "a", .seeds = {{}}}, {.name = "b", .seeds = {{}}}}};
  for (int game = 0; game < games; ++game) {
    Labels& labels = eval_set.games.emplace_back().labels;
    for (int line = 0; line < 60; ++line) {
      labels.push_back({line % 3});
      const int right_until = 3 * (game % 15);
      eval_set.submissions[0].seeds[0].push_back({{(line + (line < right_until + 3 ? 0 : 1)) % 3}});
      eval_set.submissions[1].seeds[0].push_back({{(line + (line < right_until ? 0 : 1)) % 3}});
    }
  }
  return eval_set;
}

std::string comparison_in(const EvalSet& eval_set, size_t row = 1) {
  const std::vector<std::string> cells = paired_table(eval_set, differences_of(eval_set)).at(row);
  return fmt::format("{}: {}, {}, {}", cells.at(2), cells.at(3), cells.at(4), cells.at(5));
}

TEST(PairedTest, SeesASmallSteadyLeadThatSeparateIntervalsHide) {
  EvalSet eval_set = steady_lead(8);
  eval_set.submissions.push_back(eval_set.submissions[0]);
  eval_set.submissions[0].seeds.resize(3, eval_set.submissions[0].seeds[0]);
  // Of the 256 ways to swap eight games, only none and all give a lead this large.
  EXPECT_EQ(comparison_in(eval_set), "Macro-F1: +5.0, +5.0 to +5.0, 0.0078");
  EXPECT_THAT(comparison_in(eval_set, 3), ::testing::MatchesRegex("Macro-F1: .0.0, .0.0 to .0.0, 1.0000"));
  EXPECT_THAT(comparison_in(steady_lead(30)), HasSubstr("0.0005"));
  EXPECT_THAT(comparison_in(steady_lead(5)), HasSubstr("too few games"));
}

// Games like Ego4D's, of 35 to 250 lines with few lies, and a system whose skill varies from game to game.
class LikeEgo4d {
 public:
  std::pair<Answers, Answers> two_equal_systems(size_t games) {
    std::pair<Answers, Answers> both;
    for (size_t game = 0; game < games; ++game) {
      std::vector<int> gold(35 + random_.below(215));
      const double claims = 0.08 + (0.16 * random_.uniform());
      const double lies = 0.05 + (0.35 * random_.uniform());
      for (int& label : gold) label = random_.chance(claims) ? static_cast<int>(random_.chance(lies)) : kNeutral;
      answer(game, gold, both.first);
      answer(game, gold, both.second);
    }
    return both;
  }

 private:
  void answer(size_t game, const std::vector<int>& gold, Answers& answers) {
    const double finds = 0.5 + (0.4 * random_.uniform());
    const double catches = 0.15 + (0.4 * random_.uniform());
    const double imagines = 0.04 + (0.1 * random_.uniform());
    for (const int label : gold) {
      const bool says_claim = random_.chance(label == kNeutral ? imagines : finds);
      answers.push_back(
          {game, {label}, {says_claim ? static_cast<int>(random_.chance(label == kLie ? catches : 0.22)) : kNeutral}});
    }
  }

  Random random_{1};
};

TEST(PairedTest, HoldsItsLevelAndIntervalsTheirCoverageOnEightGames) {
  constexpr int kRounds = 1000;
  const Schema schema{.classes = benchmark_schema().classes};
  const char* figure = "veracity.macro_f1";
  LikeEgo4d world;
  const double truth = Scorer(world.two_equal_systems(3000).first, schema).score().at(figure);
  double false_alarms = 0;
  double covered = 0;
  double covered_differences = 0;
  for (int round = 0; round < kRounds; ++round) {
    const auto [a, b] = world.two_equal_systems(8);
    false_alarms += swap_test({a}, {b}, schema).at(figure) < 0.05 ? 1 : 0;
    const auto [low, high] = summarize({a}, schema).figures.at(figure).interval.value_or(Interval());
    covered += low <= truth && truth <= high ? 1 : 0;
    const Scorer first(a, schema);
    const Scorer second(b, schema);
    const auto [least, most] =
        jackknife(first, [&](const std::vector<int>& copies) {
          return Figures{{figure, first.score(copies).at(figure) - second.score(copies).at(figure)}};
        }).at(figure);
    covered_differences += least <= 0 && 0 <= most ? 1 : 0;
  }
  fmt::print("p < 0.05 in {}; intervals cover {}, and those of differences {}\n", false_alarms / kRounds,
             covered / kRounds, covered_differences / kRounds);
  EXPECT_NEAR(false_alarms / kRounds, 0.045, 0.02);
  EXPECT_NEAR(covered / kRounds, 0.95, 0.025);
  EXPECT_NEAR(covered_differences / kRounds, 0.95, 0.025);
}

}  // namespace
}  // namespace miva
