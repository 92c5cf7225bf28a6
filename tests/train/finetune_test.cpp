#include <ATen/ops/ones.h>

#include "base/json.h"
#include "base/random.h"
#include "support/runs.h"
#include "train/optimizer.h"

namespace miva {
namespace {

// A card game in which whoever is short of coins bluffs, and the words say nothing. A third of it has no labels.
fs::path write_card_game(const Scratch& scratch) {
  Random random{1};
  std::string text = "Hand;Player;Says;Call;Move;Coins\r\n";
  for (int line = 0; line < 1600; ++line) {
    const size_t coins = random.below(10);
    const bool raises = random.chance(0.5);
    const char* call = coins < 3 ? "bluff" : "honest";
    text += fmt::format("h{};{};{} I hold the {}, {}.;{};{};{}\r\n", line / 40,
                        random.pick<std::string>({"Ida", "Jo", "Kai"}), raises ? "Raise!" : "Check.",
                        random.pick<std::string>({"Duke", "Captain"}), random.below(100),
                        random.chance(0.33) ? "" : call, raises ? "Raise" : "Check", coins);
  }
  scratch.write(
      "cards/corpus.json",
      R"({"columns": {"game": "Hand", "speaker": "Player", "line": "Says", "truthfulness": "Call", "strategies": "Move"}, "numbers": ["Coins"], "roles": ["Duke", "Captain"]})");
  return scratch.write("cards/all.csv", text).parent_path();
}

Words fine_tuning(const Scratch& scratch, const char* out) {
  return {MIVA_PROGRAM,
          "train",
          source_file("configs/finetune.json"),
          "--data",
          write_card_game(scratch),
          "--init",
          stored_run(),
          "--out",
          scratch / out,
          "--set",
          "train.learning_rate=0.01"};
}

TEST(FineTuning, GoesFromASpreadsheetToScoresAndAStream) {
  const Scratch scratch;
  const std::string log = must_run(fine_tuning(scratch, "run")).err;
  EXPECT_THAT(log, AllOf(HasSubstr("classes honest, bluff; strategies Check, Raise; 2 roles; numbers Coins"),
                         HasSubstr("kept: the encoder; the history; seats and clock;"),
                         HasSubstr("fresh: claims and beliefs; numbers; the lie head; the strategy head"),
                         HasSubstr("dropped: face; body; the claim head")));
  const Json tested = Json::parse(succeed({"eval", scratch / "run", "--json"}))["results"].back();
  EXPECT_EQ(tested["split"], "test");
  EXPECT_EQ(tested["system"], "miva, fine-tuned");
  EXPECT_GT(tested["metrics"]["veracity"]["macro_f1"].get<double>(), 90);
  EXPECT_GT(tested["metrics"]["strategy"]["avg_f1"].get<double>(), 90);

  succeed({"export", scratch / "run", "--out", scratch / "model.pt"});
  succeed({"predict", scratch / "model.pt", scratch / "cards", "--out", scratch / "p.csv"});
  const Json scored = Json::parse(succeed({"score", scratch / "p.csv", "--json"}));
  EXPECT_GT(scored["veracity"]["f1_bluff"].get<double>(), 90);
  EXPECT_GT(scored["strategy"]["f1_raise"].get<double>(), 90);

  Process stream({MIVA_PROGRAM, "predict", scratch / "model.pt", "--stream"});
  stream.type(R"({"Player": "Ida", "Says": "Check. I hold the Duke, 4.", "Coins": 0})");
  EXPECT_EQ(Json::parse(stream.finish().out)["pred_veracity"], "bluff");
  succeed(
      {"predict", scratch / "run", scratch.write("talk.txt", "Ida (00:05): Raise!\n"), "--out", scratch / "talk.csv"});
}

TEST(FineTuning, CanFreezeTheEncoderAndKeepsItsRun) {
  const Scratch scratch;
  const Setting cache("XDG_CACHE_HOME", scratch / "cache");
  must_run(fine_tuning(scratch, "run") + Words{"--set", "train.encoder_learning_rate=0", "--set", "train.epochs=1"});
  const NamedTensors before = read_safetensors(fs::path(stored_run()) / "weights.safetensors");
  const NamedTensors after = read_safetensors(scratch / "run/weights.safetensors");
  for (const auto& [name, value] : before) {
    if (name.starts_with("encoder.") || name == "fusion.text.weight")
      EXPECT_EQ(value.equal(after.at(name)), name.starts_with("encoder.")) << name;
  }
  EXPECT_THAT(run(tiny_training(scratch / "run") + Words{"--init", scratch / "run", "--overwrite"}).err,
              HasSubstr("the same run"));
}

TEST(FineTuning, EachLowerLayerLearnsMoreSlowly) {
  std::vector<Parameter> parameters;
  for (const char* name : {"encoder.seats", "encoder.blocks.0.up.bias", "encoder.blocks.1.up.bias",
                           "encoder.norm.weight", "fusion.text.bias"}) {
    parameters.push_back({name, at::ones({1}).set_requires_grad(true)});
    parameters.back().value.sum().backward();
  }
  Optimizer(parameters, {.learning_rate = 0.8, .encoder_learning_rate = 0.4, .layer_decay = 0.5}).step(1);
  std::vector<double> moved;
  moved.reserve(parameters.size());
  for (const Parameter& parameter : parameters) moved.push_back(1 - parameter.value.item<double>());
  EXPECT_THAT(moved, ::testing::Pointwise(DoubleNear(1e-5), {0.1, 0.2, 0.4, 0.4, 0.8}));
}

}  // namespace
}  // namespace miva
