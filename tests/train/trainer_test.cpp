#include "train/trainer.h"

#include <map>
#include <set>

#include "base/random.h"
#include "base/text.h"
#include "data/corpus.h"
#include "eval/metrics.h"
#include "models/encoders/pretrained.h"
#include "models/formats/safetensors.h"
#include "runs/sources.h"
#include "support/process.h"
#include "support/runs.h"
#include "support/support.h"
#include "support/tiny.h"
#include "train/checkpoints.h"
#include "train/examples.h"
#include "train/feature_scales.h"
#include "train/new_model.h"

namespace miva {
namespace {

Json train_tiny(const fs::path& out, const std::vector<std::string>& settings = {}) {
  return train({.config = tiny_config(settings), .out = out});
}

Figures score(const fs::path& run, const std::vector<Game>& games) {
  const Predictor predictor(run);
  return Scorer(make_answers(games, predictor.predict(games), predictor.spec().thresholds), benchmark_schema()).score();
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
  const Json summary = train_tiny(scratch / "run", {"train.epochs=60", "train.patience=2", "data.simulation.games=8"});
  const std::string log = read_text(scratch / "run/metrics.jsonl");
  std::vector<double> merits;
  for (const std::string_view line : split(trim(log), "\n")) {
    const Json dev = Json::parse(line)["dev_tuned"];
    merits.push_back(dev["veracity.macro_f1"].get<double>() + dev["strategy.avg_f1"].get<double>());
  }
  const auto best = std::ranges::max_element(merits);
  EXPECT_EQ(summary["best"]["epoch"], best - merits.begin() + 1);
  EXPECT_EQ(merits.end() - best, 3);
  const Figures kept = score(scratch / "run", load_splits(tiny_config({"data.simulation.games=8"}), {}).dev);
  EXPECT_NEAR(kept.at("veracity.macro_f1") + kept.at("strategy.avg_f1"), *best, 1e-9);
  EXPECT_GT(*best, merits.back()) << "or the last epoch's model would pass too";
}

// The gradient of one step over all the games, which AdamW's first mean holds a tenth of.
TEST(Training, AddsTheRidgePenaltysGradientToTheLieHeadsWeights) {
  const Scratch scratch;
  train_tiny(scratch / "parent");
  const auto gradient = [&](const std::string& ridge) {
    train({.config = tiny_config(one_step() + Words{"loss.lie_ridge=" + ridge}),
           .out = scratch / ridge,
           .init = scratch / "parent"});
    return read_checkpoint(checkpoints_of(scratch / ridge).at(0)).optimizer.at("means.heads.lie_words").mul(10);
  };
  const at::Tensor added = gradient("1000").sub(gradient("0"));
  const double lines = read_json(scratch / "0/provenance.json")["train"]["lines"];
  // The stored weights are an eighth of those that the penalty is on.
  const at::Tensor expected =
      read_safetensors(scratch / "parent/weights.safetensors").at("heads.lie_words").mul(1000 * 8 * 8 / lines);
  EXPECT_GT(expected.abs().max().item<double>(), 0.1);
  EXPECT_LT(added.sub(expected).abs().max().item<double>(), 1e-4);
}

TEST(Training, DropsEachModalityByItselfAndShufflesTheSeats) {
  std::vector<Game> games = {{.table = table_of({"Ana: Hello, Bo.", "Bo: Hi."}), .labels = Labels(2)}};
  for (Line& line : games[0].table.lines)
    line = {line.speaker, line.text, "0:01", 1, 2, {1.0}, {{"face", std::vector{1.0F}}, {"body", std::vector{1.0F}}}};
  auto all = simulate_games({.games = 4, .cue_width = 1});
  all.push_back(games[0]);
  Schema schema = benchmark_schema();
  schema.numbers = {"coins"};
  const auto model = new_model(tiny_config(), schema, all).model;
  const Examples examples(tiny_config({"train.modality_dropout=0.3"}), {.train = games}, *model, Stage::kWhole);
  constexpr int kSteps = 1000;
  std::map<std::string, double> dropped;
  std::set<int64_t> seats;
  for (int step = 0; step < kSteps; ++step) {
    const Inputs inputs = examples.inputs({{0, 0, 2}}, step);
    const auto lacks = [&](const char* name) {
      return inputs.judge.modalities.at(name).present.any().item<bool>() ? 0.0 : 1.0;
    };
    for (const char* name : {"clock", "face", "body", "numbers"}) dropped[name] += lacks(name) / kSteps;
    dropped["both"] += lacks("face") * lacks("body") / kSteps;
    const auto bo = inputs.text.seats[1].item<int64_t>();
    seats.insert(bo);
    ASSERT_NE(inputs.text.seats[0].item<int64_t>(), bo);
    ASSERT_EQ(inputs.text.tokens.ids.eq(seat_token(static_cast<int>(bo))).sum().item<int>(), 3)
        << "in Ana's line, in that line as context, and as the speaker";
  }
  for (const auto& [name, share] : dropped) EXPECT_NEAR(share, name == "both" ? 0.09 : 0.3, 0.04) << name;
  EXPECT_EQ(seats.size(), kSeats);
}

TEST(Training, TrainsEveryLayerOfABertEncoderAndNotItsWords) {
  const Scratch scratch;
  const fs::path parent = source_file("tests/fixtures/0.1.0/bert/run");
  const Json summary = train_tiny(
      scratch / "run", {"encoder.name=" + parent.string(), "data.simulation.seed=2", "data.simulation.games=60"});
  EXPECT_GT(summary["best"]["dev_tuned"]["strategy.avg_f1"].get<double>(), 60) << "its parent gets 40";
  const NamedTensors after = read_safetensors(scratch / "run/weights.safetensors");
  for (const auto& [name, before] : stored_tensors(*load_model(parent)->network)) {
    if (name.starts_with("encoder."))
      EXPECT_EQ(before.equal(after.at(name)), name == "encoder.words" || name == "encoder.positions") << name;
  }
}

TEST(Training, LearnsFromANumberWhateverItsScaleAndDespiteAWildCell) {
  for (const auto& [offset, unit] : {std::pair{0.0, 1.0}, {1e9, 1.0}, {0.0, 1e-7}}) {
    const Scratch scratch;
    Random random{1};
    std::string csv = "game,Speaker,Line,Truthfulness,Coins\n";
    for (int line = 0; line < 1200; ++line) {
      const auto coins = static_cast<double>(random.below(10));
      const std::string cell =
          line % 300 == 7 ? "-inf" : fmt::format("{}", offset + (unit * (line % 200 == 5 ? 99999 : coins)));
      csv +=
          fmt::format("{},P{},I hold {}.,{},{}\n", line / 40, line % 3, random.below(100), coins < 3 ? "F" : "T", cell);
    }
    const Json summary = train({tiny_config({R"(corpus.numbers=["Coins"])", "encoder.vocabulary=60"}),
                                scratch.write("g.csv", csv), scratch / "run"});
    EXPECT_GT(summary["best"]["dev_tuned"]["veracity.lie_auc"].get<double>(), 0.95) << offset << " " << unit;
  }
}

TEST(FeatureScales, AreTheMeanAndDeviationOfWhatIsMeasuredAndNotWild) {
  std::vector<Game> games(1);
  for (int line = 0; line < 100; ++line)
    games[0].table.lines.push_back({.numbers = {line % 2 == 0 ? 1.0 : 3.0, line < 10 ? 1.0 : 0.0, 5}});
  games[0].table.lines.push_back({.numbers = {-INFINITY, 9999, NAN}});
  const auto scales = measure_scales(games, 3, &Line::numbers);
  for (int line = 0; line < 300; ++line) games[0].table.lines.push_back({.numbers = {-9999, NAN, NAN}});
  EXPECT_NEAR(measure_scales(games, 3, &Line::numbers)[0].deviation, 1, 1e-9) << "most cells stand for missing";
  EXPECT_THAT(scales, ElementsAre(::testing::FieldsAre(DoubleNear(2, 1e-9), DoubleNear(1, 1e-9)),
                                  ::testing::FieldsAre(DoubleNear(0.1, 1e-9), DoubleNear(0.3, 1e-9)),
                                  ::testing::FieldsAre(5, 1)));
}

TEST(Training, NeedsALieInTrainAndInDev) {
  const Scratch scratch;
  const auto outcome = [&](const fs::path& data) {
    return refusal([&] { train({tiny_config(), data, scratch / "run"}); });
  };
  EXPECT_THAT(outcome(source_file("tests/cases/no-lies.csv")),
              AllOf(HasSubstr("the training games"), HasSubstr("is a lie")));
  std::string csv = read_text(source_file("tests/cases/splits-before.csv"));
  for (const char* turn : {"round 2 turn 1,", "round 2 turn 4,"})
    csv = replace_all(csv, turn + std::string("FALSE"), turn + std::string("TRUE"));
  EXPECT_THAT(outcome(scratch.write("g.csv", csv)), AllOf(HasSubstr("the dev games"), HasSubstr("is a lie")));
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
  EXPECT_LT(largest_difference(Predictor(scratch / "warm", {.cache_vectors = true}).predict(games),
                               Predictor(scratch / "warm").predict(games)),
            1e-5);

  // The same weights under another config are another encoder.
  const auto other = load_model(scratch / "warm");
  other->spec.encoder.activation = "relu";
  save_model(*other, scratch / "other");
  EXPECT_LT(largest_difference(Predictor(scratch / "other", {.cache_vectors = true}).predict(games),
                               Predictor(scratch / "other").predict(games)),
            1e-5);
}

TEST(Training, LeavesAModelCardWithItsOwnFigures) {
  const Scratch scratch;
  must_run(tiny_training(scratch / "run", {"name=<b>`mine`", "model.track=oracle"}));
  EXPECT_THAT(read_text(scratch / "run/MODEL_CARD.md"),
              AllOf(HasSubstr("# Model card: `<b>'mine'`\n"), HasSubstr("Track:** oracle"),
                    HasSubstr("Simulated games"), HasSubstr("labelled lines of 18 games"),
                    HasSubstr(fmt::format(" {:.1f} |", dev_macro_f1(scratch / "run")))));
}

}  // namespace
}  // namespace miva
