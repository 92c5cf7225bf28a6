#include <csignal>

#include "base/json.h"
#include "base/text.h"
#include "support/runs.h"
#include "support/tiny.h"
#include "train/examples.h"
#include "train/new_model.h"

namespace miva {
namespace {

double own_role_f1(const fs::path& run) {
  return Json::parse(succeed({"eval", run, "--dev", "--json"}))["findings"][0]["metrics"]["claims"]["own_role_f1"];
}

TEST(Tagger, LearnsTheClaimsThatTheRulesMiss) {
  const Scratch scratch;
  const Words more = {"data.simulation.games=120", "encoder.width=32", "train.epochs=3"};
  must_run(tiny_training(scratch / "tagger", with_tagger(more)));
  must_run(tiny_training(scratch / "rules", more));
  EXPECT_GT(own_role_f1(scratch / "tagger"), 95);
  EXPECT_LT(own_role_f1(scratch / "rules"), 90);

  // A run that starts from its encoder gets the tagger too, and leaves both as they are.
  Json config = {{"data", {{"source", "simulated"}, {"simulation", {{"games", 120}}}}},
                 {"encoder", {{"name", scratch / "tagger"}}},
                 {"model", {{"track", "hindsight"}, {"width", 16}}},
                 {"train", {{"epochs", 0}, {"judging_epochs", 1}}}};
  succeed({"train", scratch.write("hindsight.json", config.dump()), "--out", scratch / "hindsight"});
  EXPECT_EQ(own_role_f1(scratch / "hindsight"), own_role_f1(scratch / "tagger"));
}

TEST(Stages, TheJudgeLearnsWithTheHistoryThatItPredictsWith) {
  const Config config = tiny_config({"train.modality_dropout=0"});
  const Splits splits{.train = simulate_games({.games = 4})};
  const Predictor predictor = random_predictor();
  const std::vector<Verdict> predicted = predictor.predict(splits.train[0]);
  const auto largest_gap = [&](Stage stage) {
    const Examples examples(config, splits, predictor.model(), stage);
    const Batch batch = {{0, 30, 38}};
    const at::Tensor known = examples.targets(batch).veracity.ne(kNoTarget);
    const at::Tensor trained =
        predictor.model().network->forward(examples.inputs(batch, 0)).veracity.exp().index({known});
    EXPECT_EQ(trained.size(0), 8);
    double gap = 0;
    for (int i = 0; i < 8; ++i)
      gap = std::max(gap, std::abs(trained[i][kLie].item<double>() - predicted[30 + i].veracity[kLie]));
    return gap;
  };
  EXPECT_LT(largest_gap(Stage::kJudging), 1e-5);
  EXPECT_GT(largest_gap(Stage::kWhole), 1e-3);
}

TEST(Stages, LabelledClaimsAreTargetsAndNeverInputs) {
  const Config config = tiny_config(with_tagger());
  const Predictor predictor = random_predictor(with_tagger());
  const Splits labelled{.train = simulate_games({.games = 2})};
  Splits blank = labelled;
  for (Label& label : blank.train[0].labels) label.claims.emplace();
  for (const Stage stage : {Stage::kWhole, Stage::kJudging}) {
    Inputs one = Examples(config, labelled, predictor.model(), stage).inputs({{0, 10, 40}}, 0);
    Inputs other = Examples(config, blank, predictor.model(), stage).inputs({{0, 10, 40}}, 0);
    const NamedInputs others = named_inputs(other);
    for (size_t i = 0; const auto& [name, tensor] : named_inputs(one))
      EXPECT_TRUE(tensor->equal(*others.at(i++).second)) << name;
  }
}

TEST(Stages, TheJudgeStartsFromTheBestEpochAndARunStoppedInEitherEndsBitForBit) {
  const Scratch scratch;
  const Words settings =
      with_tagger({"train.epochs=30", "train.patience=1", "train.judging_epochs=3", "train.checkpoint_steps=3"});
  const std::string log = must_run(tiny_training(scratch / "whole", settings)).err;
  ASSERT_THAT(log, AllOf(HasSubstr("stopping early"), HasSubstr("epoch 31:"), Not(HasSubstr("epoch 30:"))));
  EXPECT_GT(read_json(scratch / "whole/summary.json")["best"]["epoch"], 30);

  const Words command = tiny_training(scratch / "run", settings) + Words{"--resume"};

  for (const std::string epoch : {"\"epoch\":1,", "\"epoch\":31,"}) {
    Process training(command);
    training.wait_until([&] {
      return fs::exists(scratch / "run/model.json") &&
             read_text(scratch / "run/metrics.jsonl").find(epoch) != std::string::npos;
    });
    training.signal(SIGKILL);
    training.finish();
  }
  must_run(command);
  EXPECT_EQ(results_of(scratch / "run"), results_of(scratch / "whole"));

  // Without a second stage, a run keeps the best epoch of the first.
  must_run(tiny_training(scratch / "first", settings + Words{"train.judging_epochs=0"}));
  const NamedTensors first = read_safetensors(scratch / "first/weights.safetensors");
  for (const auto& [name, tensor] : read_safetensors(scratch / "whole/weights.safetensors")) {
    if (name.starts_with("encoder.") || name.starts_with("tagger.")) EXPECT_TRUE(tensor.equal(first.at(name))) << name;
  }
  EXPECT_FALSE(
      read_safetensors(scratch / "whole/weights.safetensors").at("text.weight").equal(first.at("text.weight")));
}

TEST(Stages, BothGiveTwoRanksTheModelOfOne) {
  const Scratch scratch;
  const Words settings = with_tagger(one_step() + Words{"train.judging_epochs=1"});
  must_run(tiny_training(scratch / "one", settings));
  must_run(on_ranks(2) + tiny_training(scratch / "two", settings));
  const std::vector<Game> games = simulate_games({.games = 1, .seed = 9});
  EXPECT_LT(largest_difference(Predictor(scratch / "one").predict(games), Predictor(scratch / "two").predict(games)),
            2e-3);
}

TEST(Stages, SomePassagesAreAsARecogniserWritesThem) {
  const Predictor predictor = random_predictor();
  const Game said{.table = table_of({"Ana: Well, Bo: I'm the SEER - really?!"}, {"Ana", "Bo"})};
  const Game heard{.table = table_of({"Ana: well bo i'm the seer really"}, {"Ana", "Bo"})};
  EXPECT_EQ(WholeGame(said, predictor.model(), /*as_recognised=*/true).lines().tokens[0].ids,
            game_lines(heard, predictor.model()).tokens[0].ids);

  const Splits splits{.train = simulate_games({.games = 1})};
  const Examples examples(tiny_config({"train.unpunctuated=0.3"}), splits, predictor.model(), Stage::kJudging);
  const at::Tensor as_written = WholeGame(splits.train[0], predictor.model()).read().vectors[0];
  double changed = 0;
  for (int step = 0; step < 500; ++step)
    changed += examples.inputs({{0, 0, 2}}, step).text.vectors[0].equal(as_written) ? 0 : 1;
  EXPECT_NEAR(changed / 500, 0.3, 0.06);
}

TEST(LinearFloor, LearnsTheSimulatedGamesWithNoEncoder) {
  const Scratch scratch;
  must_run({MIVA_PROGRAM, "train", source_file("configs/linear.json"), "--set", "data.source=simulated", "--out",
            scratch / "run"});
  EXPECT_GT(dev_macro_f1(scratch / "run"), 65);
  for (const auto& [name, tensor] : read_safetensors(scratch / "run/weights.safetensors"))
    EXPECT_THAT(name, Not(HasSubstr("encoder")));
  EXPECT_THAT(complaint({"train", source_file("configs/linear.json"), "--set", "history.name=none", "--out",
                         scratch / "other"}),
              HasSubstr("model.linear is true"));
}

}  // namespace
}  // namespace miva
