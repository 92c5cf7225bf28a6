#include "train/trainer.h"

#include "base/text.h"
#include "eval/metrics.h"
#include "support/support.h"
#include "support/tiny.h"

namespace miva {
namespace {

Json train_tiny(const fs::path& out, const std::vector<std::string>& settings = {}) {
  return train({.config = tiny_config(settings), .out = out});
}

Figures score(const fs::path& run, const std::vector<Game>& games) {
  const Predictor predictor(run);
  return Scorer(make_answers(games, predictor.predict(games), predictor.spec().thresholds), werewolf_schema()).score();
}

TEST(Training, LearnsSimulatedGames) {
  const Scratch scratch;
  train_tiny(scratch / "run", {"data.simulation.games=80", "train.epochs=3"});
  const Figures figures = score(scratch / "run", simulate_games({.games = 20, .seed = 9}));
  EXPECT_GT(figures.at("veracity.macro_f1"), 60);
  EXPECT_GT(figures.at("strategy.avg_f1"), 90);
}

TEST(Training, TheSameSeedGivesTheSameRun) {
  const Scratch scratch;
  for (const char* precision : {"float32", "bfloat16"}) {
    const auto run = [&](const std::string& name, const std::string& seed) {
      const fs::path folder = scratch / (name + precision);
      train_tiny(folder,
                 {"seed=" + seed, "train.threads=2", "train.epochs=1", std::string("train.precision=") + precision});
      return fingerprint(read_bytes(folder / "weights.safetensors") + read_bytes(folder / "metrics.jsonl"));
    };
    const auto first = run("a", "1");
    EXPECT_EQ(run("b", "1"), first);
    EXPECT_NE(run("c", "2"), first);
  }
}

TEST(Training, LearnsFromFaceAndFromBodyAndStillWorksWithout) {
  for (const bool face : {true, false}) {
    const Scratch scratch;
    train_tiny(scratch / "run", {"data.simulation.games=80", "data.simulation.cue_width=8", "train.epochs=3",
                                 face ? "data.simulation.face_cue=4" : "data.simulation.body_cue=4"});
    SimulationOptions fresh{
        .games = 30, .seed = 9, .cue_width = 8, .face_cue = face ? 4.0 : 0, .body_cue = face ? 0 : 4.0};
    EXPECT_GT(score(scratch / "run", simulate_games(fresh)).at("veracity.lie_auc"), 0.95);
    fresh.cue_width = 0;
    const Figures unseen = score(scratch / "run", simulate_games(fresh));
    EXPECT_LT(unseen.at("veracity.lie_auc"), 0.8);
    EXPECT_GT(unseen.at("veracity.macro_f1"), 55);
  }
}

TEST(Training, StopsWhenDevStopsImprovingAndKeepsTheBest) {
  const Scratch scratch;
  const Json summary = train_tiny(scratch / "run", {"train.epochs=9", "train.patience=2", "train.learning_rate=0",
                                                    "train.encoder_learning_rate=0"});
  EXPECT_EQ(summary["best"]["epoch"], 1);
  EXPECT_EQ(split(trim(read_text(scratch / "run/metrics.jsonl")), "\n").size(), 3);
}

TEST(Training, OnCachedLineVectorsGivesAModelThatStandsAlone) {
  const Scratch scratch;
  const Setting cache("XDG_CACHE_HOME", scratch / "cache");
  train_tiny(scratch / "first");
  const std::vector<std::string> frozen = {"encoder.name=" + (scratch / "first").string(),
                                           "train.encoder_learning_rate=0"};
  train_tiny(scratch / "cold", frozen);
  EXPECT_EQ(list_files(scratch / "cache/miva/line-vectors", ".safetensors").size(), 1);
  train_tiny(scratch / "warm", frozen);
  EXPECT_EQ(fingerprint(read_bytes(scratch / "warm/weights.safetensors")),
            fingerprint(read_bytes(scratch / "cold/weights.safetensors")));
  const auto games = simulate_games({.games = 4});
  EXPECT_LT(
      largest_difference(Predictor(scratch / "warm", true).predict(games), Predictor(scratch / "warm").predict(games)),
      1e-5);
}

TEST(Training, NeverOverwritesUnasked) {
  const Scratch scratch;
  scratch.write("papers/thesis.tex", "years of work");
  EXPECT_THAT(refusal([&] { train({.config = tiny_config(), .out = scratch / "papers", .overwrite = true}); }),
              HasSubstr("is not a run"));

  train_tiny(scratch / "run", {"train.epochs=1"});
  const std::string weights = read_bytes(scratch / "run/weights.safetensors");
  EXPECT_THAT(refusal([&] { train_tiny(scratch / "run"); }), HasSubstr("--overwrite"));
  // Nor does a run that cannot start destroy the one before it.
  EXPECT_THAT(refusal([&] { train({tiny_config(), scratch / "no-data", scratch / "run", true}); }),
              HasSubstr("does not exist"));
  EXPECT_EQ(read_bytes(scratch / "run/weights.safetensors"), weights);
  train({.config = tiny_config({"seed=2", "train.epochs=1"}), .out = scratch / "run", .overwrite = true});
  EXPECT_NE(read_bytes(scratch / "run/weights.safetensors"), weights);
}

}  // namespace
}  // namespace miva
