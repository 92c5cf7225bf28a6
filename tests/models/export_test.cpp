#include "models/formats/export.h"

#include "base/csv.h"
#include "base/text.h"
#include "data/corpus.h"
#include "models/model.h"
#include "support/exports.h"
#include "support/process.h"
#include "support/tiny.h"

namespace miva {
namespace {

TEST(Export, AgreesInPlainPythonWithAndWithoutVideo) {
  const Scratch scratch;
  must_run(tiny_training(scratch / "run", with_tagger({"data.simulation.cue_width=4", "data.simulation.face_cue=2"})));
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
  for (const Words& settings :
       {Words{"model.history_layers=0", "model.state=false"}, Words{"model.track=oracle", "model.lie_head=deep"},
        with_tagger({"model.track=hindsight"}), Words{"model.linear=true", "data.simulation.cue_width=2"},
        Words{"model.line_tokens=4", "fusion.name=concatenation"},
        Words{"fusion.name=attention", "data.simulation.cue_width=2"}}) {
    const Scratch scratch;
    save_model(random_predictor(settings).model(), scratch.path());
    expect_python_agrees(scratch.path(), games);
  }
}

// That file's graph is the network as it was then, so it is a reference for the upgrade, face and body included.
TEST(Export, OfTheFirstReleaseTakesTodaysInputsAndAgreesWithItsUpgradedRun) {
  expect_python_agrees(stored_run(), simulate_games({.games = 3, .seed = 7, .cue_width = 2}),
                       source_file("tests/fixtures/0.1.0/model.pt"));
}

TEST_F(RealData, AnExportAgreesOnRealGames) {
  std::vector<Game> games = read_corpus(data() / "mida/ego4d/splits/val.json", benchmark_schema());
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

TEST(Export, ToOnnxReplacesOnlyItsOwnAndSaysWhatItNeeds) {
  const Scratch scratch;
  const std::string out = scratch / "model.onnx";
  succeed({"export", stored_run(), "--out", out});
  succeed({"export", stored_run(), "--out", out});
  EXPECT_THAT(complaint({"predict", out, "--stream"}), HasSubstr("is for ONNX Runtime"));
  EXPECT_THAT(complaint({"export", stored_run(), "--out", scratch.write("theirs.onnx", "weights")}),
              HasSubstr("is not an ONNX export"));
  const std::string before = read_bytes(out);
  const Setting python("MIVA_PYTHON", scratch / "no python");
  EXPECT_THAT(run({MIVA_PROGRAM, "export", stored_run(), "--out", out}).err,
              AllOf(HasSubstr("no python"), HasSubstr("pip install onnx")));
  EXPECT_EQ(read_bytes(out), before);
}

}  // namespace
}  // namespace miva
