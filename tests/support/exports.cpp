#include "support/exports.h"

#include "base/json.h"
#include "models/formats/export.h"
#include "runs/export_run.h"
#include "support/tiny.h"

namespace miva {

namespace {

void expect_same_answers(const Json& python, const Predictor& predictor, const std::vector<Game>& games) {
  const std::vector<Verdict> verdicts = predictor.predict(games);
  const Thresholds& thresholds = predictor.spec().thresholds;
  ASSERT_EQ(python["probabilities"].size(), verdicts.size());
  for (size_t i = 0; i < verdicts.size(); ++i) {
    using ::testing::Pointwise;
    ASSERT_THAT(python["probabilities"][i].get<std::vector<double>>(),
                Pointwise(DoubleNear(1e-4), calibrated(verdicts[i], thresholds.calibration)))
        << i;
    ASSERT_THAT(python["strategy_probabilities"][i].get<std::vector<double>>(),
                Pointwise(DoubleNear(1e-4), verdicts[i].strategies))
        << i;
    ASSERT_EQ((Label{python["veracity"][i], python["strategies"][i].get<Strategies>()}),
              decide(verdicts[i], thresholds))
        << i;
  }
  for (size_t game = 0; game < games.size(); ++game) {
    const GameVerdicts judged = predictor.judge(games[game]);
    for (size_t player = 0; const PlayerVerdict& verdict : judged.players.back()) {
      EXPECT_THAT(python["players"].at(game).at(player++).get<std::vector<double>>(),
                  ::testing::Pointwise(DoubleNear(1e-4), verdict.teams));
    }
  }
  EXPECT_EQ(python["classes"], predictor.spec().schema.classes);
}

}  // namespace

void expect_python_agrees(const fs::path& run, const std::vector<Game>& games, const fs::path& exported) {
  const Scratch scratch;
  const Predictor predictor(run);
  if (exported.empty()) export_run(run, scratch / "model.pt");
  if (!exported.empty()) fs::copy(exported, scratch / "model.pt");
  scratch.write("inputs.pt", export_inputs(games, predictor.model()));
  const Json python = Json::parse(run_reference("export.py", {scratch / "model.pt", scratch / "inputs.pt"}));
  expect_same_answers(python, predictor, games);
  for (size_t i = 0; exported.empty() && i < count_lines(games); ++i)
    ASSERT_NEAR(python["by_halves"].at(i)[kLie], python["probabilities"][i][kLie], 1e-5);
  EXPECT_EQ(python["devices"], Json::array({"meta"}));
  EXPECT_EQ(python["names_a_device"], false);
  EXPECT_LT(largest_difference(Predictor(scratch / "model.pt").predict(games), predictor.predict(games)), 1e-6);
  if (!exported.empty()) return;
  export_run(run, scratch / "model.onnx");
  expect_same_answers(Json::parse(run_reference("onnx_export.py", {scratch / "model.onnx", scratch / "inputs.pt"})),
                      predictor, games);
}

}  // namespace miva
