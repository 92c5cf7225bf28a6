#include "train/loss.h"

#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include <cmath>

#include "support/support.h"
#include "train/batches.h"
#include "train/optimizer.h"

namespace miva {
namespace {

TEST(ClassWeights, FollowTheirFormulas) {
  const auto rare_over_common = [](const Balance& balance) {
    const auto weights = class_weights({1, 3, 0}, balance);
    EXPECT_NEAR(weights[0] + (3 * weights[1]), 4, 1e-9) << balance.kind;
    EXPECT_EQ(weights[2], 0);
    return weights[0] / weights[1];
  };
  EXPECT_NEAR(rare_over_common({"class_balanced", 0.5}), 1 + 0.5 + 0.25, 1e-9);
  EXPECT_NEAR(rare_over_common({"class_balanced", 0}), 1, 1e-9);
  EXPECT_NEAR(rare_over_common({"inverse_frequency"}), 3, 1e-9);
  EXPECT_NEAR(rare_over_common({"unweighted"}), 1, 1e-9);
}

// Of one line that is a lie given probability 0.2 and has its strategy given 0.75, beside a line with no labels.
double loss_of(const Balance& veracity, const Balance& strategies) {
  const Schema schema{.classes = {"T", "F", "N"}, .strategies = {"S"}, .teams = {"a", "b"}};
  const Label plain{kNeutral, Strategies{false}};
  const Game game{.labels = {{kLie, Strategies{true}}, plain, plain, plain}};
  const Loss loss({veracity, strategies, /*strategy_weight=*/0.5, /*team_weight=*/0.1}, schema, {game});
  const Outputs outputs{at::tensor({0.3F, 0.2F, 0.5F, 0.1F, 0.1F, 0.8F}).view({2, 3}).log(),
                        at::tensor({3.0F, 9.0F}).view({2, 1}).log(), at::zeros({2, 2})};
  const auto targets = [](int64_t first) { return at::tensor({first, int64_t{kNoTarget}}); };
  const double team = -0.1 * std::log(0.5);
  return loss(outputs, {targets(kLie), targets(kLie), targets(1).view({2, 1}), targets(0)}).item<double>() - team;
}

TEST(Loss, MatchesAHandCalculationForEachKindAndTask) {
  const double lie = -std::log(0.2);
  const double strategy = -0.5 * std::log(0.75);
  EXPECT_NEAR(loss_of({"unweighted"}, {"unweighted"}), lie + strategy, 1e-5);
  EXPECT_NEAR(loss_of({"inverse_frequency"}, {"focal"}), (2 * lie) + (0.25 * 0.25 * strategy), 1e-5);
  EXPECT_NEAR(loss_of({"focal"}, {"inverse_frequency"}), (0.8 * 0.8 * lie) + (2 * strategy), 1e-5);
  EXPECT_NEAR(loss_of({"class_balanced", 0.5}, {"class_balanced", 0.5}), 4 / (1 + (3 / 1.75)) * (lie + strategy), 1e-5);
}

TEST(Optimizer, MatchesPyTorchsAdamWWithClipping) {
  std::vector<Parameter> parameters;
  for (const char* name : {"encoder.a.weight", "fusion.b.weight", "fusion.b.bias"}) {
    parameters.push_back({name, at::tensor({1.0F, -2.0F, 0.5F, 3.0F}).view({2, 2}).clone().set_requires_grad(true),
                          parameters.empty() ? 0.04 : 0.2});
  }
  Optimizer optimizer(parameters, {.weight_decay = 0.3});
  for (int step = 0; step < 5; ++step) {
    for (const Parameter& parameter : parameters)
      parameter.value.pow(3).sum().mul(step % 2 == 1 ? 0.001 : 1).backward();
    optimizer.step(0.5);
  }
  const Json expected = Json::parse(run_reference("adamw.py", {}));
  for (const Parameter& parameter : parameters) {
    for (int i = 0; i < 4; ++i) {
      EXPECT_NEAR(parameter.value.flatten()[i].item<double>(), expected.at(parameter.name).at(i).get<double>(), 1e-5);
    }
  }
}

TEST(Schedule, RisesAndThenFalls) {
  std::vector<double> rates;
  rates.reserve(6);
  for (size_t step = 0; step < 6; ++step) rates.push_back(schedule(step, 6, 0.34));
  EXPECT_THAT(rates, ElementsAre(0.5, 1, 1, 0.75, 0.5, 0.25));
  EXPECT_EQ(schedule(0, 6, 0), 1);
}

TEST(Batches, HoldEveryLineOnceAndChangeWithTheEpoch) {
  const std::vector<size_t> lines = {1, 2, 31, 32, 33, 100, 257};
  for (const int passage : {1, 5, 32, 1000}) {
    std::vector<std::vector<int>> seen;
    seen.reserve(lines.size());
    for (const size_t count : lines) seen.emplace_back(count);
    for (const Batch& batch : plan_epoch(lines, {.passage_lines = passage}, 1, 1)) {
      for (const Excerpt& excerpt : batch) {
        for (size_t i = excerpt.begin; i < excerpt.end; ++i) ++seen.at(excerpt.game).at(i);
      }
    }
    EXPECT_THAT(seen, ::testing::Each(::testing::Each(1))) << passage;
  }
  EXPECT_NE(plan_epoch(lines, {}, 1, 1), plan_epoch(lines, {}, 1, 2));
}

}  // namespace
}  // namespace miva
