#include "models/formats/export.h"

#include "base/csv.h"
#include "base/json.h"
#include "base/text.h"
#include "data/corpus.h"
#include "models/model.h"
#include "runs/export_run.h"
#include "support/process.h"
#include "support/tiny.h"

namespace miva {
namespace {

void expect_python_agrees(const fs::path& run, const std::vector<Game>& games) {
  const Scratch scratch;
  const Predictor predictor(run);
  export_run(run, scratch / "model.pt");
  scratch.write("inputs.pt", export_inputs(games, predictor.model()));
  const Json python = Json::parse(run_reference("export.py", {scratch / "model.pt", scratch / "inputs.pt"}));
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
  EXPECT_EQ(python["classes"], predictor.spec().schema.classes);
  EXPECT_EQ(python["devices"], Json::array({"meta"}));
  EXPECT_EQ(python["names_a_device"], false);
  EXPECT_LT(largest_difference(Predictor(scratch / "model.pt").predict(games), verdicts), 1e-6);
}

TEST(Export, AgreesInPlainPythonWithAndWithoutVideo) {
  const Scratch scratch;
  must_run(tiny_training(scratch / "run", {"data.simulation.cue_width=4", "data.simulation.face_cue=2"}));
  std::vector<Game> games = simulate_games({.games = 3, .seed = 7, .cue_width = 4});
  games.push_back(simulate_games({.games = 1, .seed = 8}).front());
  games.push_back({.table = table_of({"Ana: "})});
  Game& crowd = games.emplace_back();
  for (int i = 0; i < 400; ++i)
    crowd.table.lines.push_back({fmt::format("P{}", i % 17), std::string(i % 90, 'e') + " I saw P3."});
  expect_python_agrees(scratch / "run", games);
}

TEST(Export, ServesOtherShapesOfModel) {
  const auto games = simulate_games({.games = 2, .seed = 7});
  for (const Words& settings : {Words{"model.history_layers=0", "model.state=false"},
                                Words{"model.track=oracle", "model.lie_head=deep"}, Words{"model.line_tokens=4"}}) {
    const Scratch scratch;
    save_model(random_predictor(settings).model(), scratch.path());
    expect_python_agrees(scratch.path(), games);
  }
}

TEST_F(RealData, AnExportAgreesOnRealGames) {
  std::vector<Game> games = read_corpus(data() / "mida/ego4d/splits/val.json", werewolf_schema());
  expect_python_agrees(source_file("tests/fixtures/0.1.0/run"), games);
}

TEST(Export, TheCommandsAndTheExampleGiveThePredictionsOfTheRun) {
  const Scratch scratch;
  const std::string model = scratch / "model.pt";
  const std::string games = source_file("tests/fixtures/0.1.0/corpus");
  succeed({"export", source_file("tests/fixtures/0.1.0/run"), "--out", model});
  succeed({"encode", model, games, "--out", scratch / "inputs.pt"});
  const Csv printed(must_run({MIVA_PYTHON, source_file("examples/verdicts.py"), model, scratch / "inputs.pt"}).out,
                    "printed", {"verdict"});
  const Csv stored = Csv::read(source_file("tests/fixtures/0.1.0/predictions.csv"), {"p_false"});
  ASSERT_EQ(printed.rows().size(), stored.rows().size());
  for (size_t i = 0; i < stored.rows().size(); ++i) {
    EXPECT_EQ(printed.rows()[i][printed.column("verdict")], stored.rows()[i][stored.column("pred_veracity")]);
    EXPECT_NEAR(parse_number(printed.rows()[i][printed.column("FALSE")]).value_or(-1),
                parse_number(stored.rows()[i][stored.column("p_false")]).value_or(2), 1e-4);
  }
  EXPECT_THAT(complaint({"predict", model, games, "--out", model}), HasSubstr("is not a file of predictions"));
  fs::resize_file(model, 3000);
  for (const std::string& file : {model, (scratch / "inputs.pt").string()}) {
    EXPECT_THAT(complaint({"predict", file, games, "--out", scratch / "p.csv"}),
                HasSubstr("not a file that `miva export` wrote"));
  }
}

}  // namespace
}  // namespace miva
