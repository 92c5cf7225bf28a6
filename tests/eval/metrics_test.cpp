#include "eval/metrics.h"

#include "base/csv.h"
#include "base/random.h"
#include "base/text.h"
#include "data/corpus.h"
#include "data/labels.h"
#include "eval/comparison.h"
#include "eval/predictions.h"
#include "eval/thresholds.h"
#include "game/simulator.h"
#include "support/support.h"

namespace miva {
namespace {

// Right more often than not, with probabilities coarse enough to tie.
std::vector<Verdict> noisy_verdicts(const std::vector<Game>& games, double lie_scale) {
  Random random{3};
  std::vector<Verdict> verdicts;
  for (const Game& game : games) {
    const double skill = 0.5 * random.uniform();
    for (const Label& label : game.labels) {
      const auto guess = [&](bool right) {
        return (static_cast<double>(1 + random.below(4)) / 8) + (right && random.chance(skill + 0.3) ? 0.5 : 0);
      };
      Verdict verdict{{guess(label.veracity == kTruth), guess(label.veracity == kLie) * lie_scale,
                       guess(label.veracity == kNeutral)}};
      for (const bool used : label.strategies.value_or(Strategies()))
        verdict.strategies.push_back(guess(used) + (random.chance(0.1) ? 0.2 : 0));
      const double total = verdict.veracity[0] + verdict.veracity[1] + verdict.veracity[2];
      for (double& value : verdict.veracity) value /= total;
      verdicts.push_back(verdict);
    }
  }
  return verdicts;
}

void expect_same_as_scikit_learn(double lie_scale) {
  const Scratch scratch;
  const auto games = simulate_games({.games = 15});
  const std::string csv = predictions_csv(games, noisy_verdicts(games, lie_scale), {.schema = werewolf_schema()});
  const fs::path path = scratch.write("p.csv", csv + "g,0:01,Ana,Hi,No Strategy,TRUE,,,,,,,,,timed out\n");
  const Json reference = Json::parse(run_reference("metrics.py", {path}));
  const Json ours = Json::parse(run_miva({"score", path, "--json"}).out).flatten();
  const Json theirs = reference["exact"].flatten();
  ASSERT_GT(theirs.size(), 30);
  for (const auto& [key, value] : theirs.items())
    EXPECT_NEAR(ours.at(key).get<double>(), value.get<double>(), 1e-7) << key;
  for (const int end : {0, 1}) {
    EXPECT_NEAR(ours.at("/intervals/veracity/macro_f1/" + std::to_string(end)).get<double>(),
                reference["macro_f1_interval"][end].get<double>(), 0.6);
  }
}

TEST(Metrics, MatchScikitLearn) { expect_same_as_scikit_learn(1); }

TEST(Metrics, MatchScikitLearnWhenAClassIsNeverPredicted) { expect_same_as_scikit_learn(0.0625); }

TEST(Metrics, ScoreTheBenchmarksOwnFilesWithoutProbabilities) {
  const Scratch scratch;
  const auto path = scratch.write(
      "p.csv", "game_id,Truthfulness,pred_veracity\ng,TRUE,TRUE\ng,FALSE,Neutral\ng,Neutral,NEUTRAL\ng,,TRUE\n");
  const Json json = metrics_json(summarize({read_predictions(path, werewolf_schema()).answers}, werewolf_schema()),
                                 werewolf_schema());
  EXPECT_EQ(json["n_scored"], 3);
  EXPECT_EQ(json["veracity"]["binary_accuracy"], 50);
  EXPECT_TRUE(json["veracity"]["lie_auc"].is_null());
  EXPECT_THAT(refusal([&] {
                read_predictions(scratch.write("q.csv", "Truthfulness,pred_veracity\nTRUE,maybe\n"), werewolf_schema());
              }),
              HasSubstr("q.csv, row 2: pred_veracity is \"maybe\""));
}

TEST(Summary, GivesTheMeanAndSpreadOfSeeds) {
  const Answers right = {{0, {kTruth}, {kTruth}}, {1, {kLie}, {kLie}}};
  const Answers half = {{0, {kTruth}, {kTruth}}, {1, {kLie}, {kTruth}}};
  const Estimate accuracy = summarize({right, half}, werewolf_schema()).figures.at("veracity.accuracy");
  EXPECT_EQ(accuracy.mean, 75);
  EXPECT_NEAR(accuracy.deviation.value_or(0), 35.355, 1e-3);
  EXPECT_EQ(accuracy.interval, std::pair(50.0, 100.0));
}

TEST(Thresholds, UndoABiasAgainstLies) {
  const auto games = simulate_games({.games = 15});
  const auto macro_f1 = [&](double lie_scale, bool tuned) {
    const auto verdicts = noisy_verdicts(games, lie_scale);
    const Thresholds thresholds = tuned ? tune_thresholds(games, verdicts, werewolf_schema()) : Thresholds();
    return Scorer(make_answers(games, verdicts, thresholds), werewolf_schema()).score().at("veracity.macro_f1");
  };
  EXPECT_LT(macro_f1(0.125, false), macro_f1(1, false) - 5);
  EXPECT_GE(macro_f1(0.125, true), macro_f1(1, false));
}

TEST(Calibration, UndoesOverconfidenceAndKeepsTheOrderOfLies) {
  Random random{1};
  std::vector<Game> games(1);
  std::vector<Verdict> verdicts;
  for (int line = 0; line < 5000; ++line) {
    const double claim = 2 * random.normal();
    const double lie = random.normal();
    const int said = random.chance(Scaling().probability(lie)) ? kLie : kTruth;
    games[0].labels.push_back({random.chance(Scaling().probability(claim)) ? said : kNeutral});
    const double p_claim = Scaling{2, 1}.probability(claim);
    const double p_lie = Scaling{4, 0}.probability(lie);
    verdicts.push_back({{p_claim * (1 - p_lie), p_claim * p_lie, 1 - p_claim}, std::vector<double>(6)});
  }
  const Thresholds tuned = tune_thresholds(games, verdicts, werewolf_schema());
  EXPECT_NEAR(tuned.calibration.claim.slope, 0.5, 0.05);
  EXPECT_NEAR(tuned.calibration.claim.shift, -0.5, 0.1);
  EXPECT_NEAR(tuned.calibration.lie.slope, 0.25, 0.05);
  const Figures before = Scorer(make_answers(games, verdicts, {}), werewolf_schema()).score();
  const Figures after = Scorer(make_answers(games, verdicts, tuned), werewolf_schema()).score();
  EXPECT_GT(before.at("veracity.calibration_error"), 8);
  EXPECT_LT(after.at("veracity.calibration_error"), 2);
  EXPECT_NEAR(after.at("veracity.lie_auc"), before.at("veracity.lie_auc"), 1e-6);
}

TEST_F(RealData, ConstantAnswersScoreAsTheirClassCountsImply) {
  // Ego4D has 101 truths, 26 lies and 692 neutral lines.
  const auto systems = constant_systems(read_corpus(data() / "mida/ego4d", werewolf_schema()), werewolf_schema());
  EXPECT_NEAR(systems.at(0).summary.figures.at("veracity.macro_f1").mean, 200.0 * 692 / (692 + 819) / 3, 1e-9);
  EXPECT_NEAR(systems.at(1).summary.figures.at("veracity.binary_accuracy").mean, 100.0 * 101 / 127, 1e-9);
}

}  // namespace
}  // namespace miva
