#include "base/csv.h"
#include "base/json.h"
#include "base/text.h"
#include "data/schema.h"
#include "support/process.h"
#include "support/runs.h"

namespace miva {
namespace {

struct Block {
  std::string language;
  std::string code;
};

std::vector<Block> blocks_of(const std::string& page) {
  std::vector<Block> blocks;
  const std::string text = read_text(source_file("docs/" + page));
  for (bool is_inside = false; const std::string_view line : split(text, "\n")) {
    const bool is_fence = line.starts_with("```");
    if (is_fence && !is_inside) blocks.push_back({std::string(line.substr(3))});
    if (!is_fence && is_inside) blocks.back().code.append(line).append("\n");
    is_inside = is_inside != is_fence;
  }
  return blocks;
}

// Runs a page's shell blocks in `scratch`, as if that were the source folder, and gives what they print. A Python block
// that opens with a file's name is saved as that file first.
std::string follow(const std::string& page, const Scratch& scratch, const fs::path& program = MIVA_PROGRAM) {
  fs::create_directory(scratch / "bin");
  fs::create_symlink(program, scratch / "bin/miva");
  if (!fs::exists(scratch / "configs")) fs::create_directory_symlink(source_file("configs"), scratch / "configs");
  std::string script;
  for (const auto& [language, code] : blocks_of(page)) {
    if (language == "python") scratch.write(code.substr(2, code.find('\n') - 2), code);
    if (language == "sh") script += code;
  }
  const Setting path("PATH",
                     fmt::format("{}:{}:{}", (scratch / "bin").string(), fs::path(MIVA_PYTHON).parent_path().string(),
                                 environment("PATH").value_or("")));
  const Setting package("PYTHONPATH", fs::path(MIVA_BUILD) / "python");
  return must_run({"sh", "-ec", "cd \"$0\"\n" + script, scratch.path()}).out;
}

// The recipe is swapped for a tiny one, so its figures mean nothing. The lines and the published rows are the real
// ones.
TEST_F(RealData, TheTutorialReproducesTheTable) {
  const Scratch scratch;
  fs::create_directory_symlink(data(), scratch / "datasets");
  fs::copy(source_file("configs"), scratch / "configs", fs::copy_options::recursive);
  scratch.write("configs/benchmark.json", R"({"encoder": {"name": "", "width": 16, "layers": 1}, "model": {"width": 16},
                                              "train": {"epochs": 1, "judging_epochs": 1, "unpunctuated": 0, "precision": "float32"}})");
  EXPECT_THAT(follow("tutorials/reproduce-the-table.md", scratch),
              AllOf(HasSubstr("8 games, 819 labelled lines"), HasSubstr("GPT-4o")));
  EXPECT_THAT(read_text(scratch / "report-files/youtube-test-table-3.tex"),
              AllOf(HasSubstr("linear floor & argmax"), HasSubstr("miva & argmax")));
}

TEST(Tutorial, ComparesYourOwnSystem) {
  const Scratch scratch;
  EXPECT_THAT(follow("tutorials/compare-your-system.md", scratch), HasSubstr("## test"));
  EXPECT_THAT(read_text(scratch / "report-files/overview.csv"),
              AllOf(HasSubstr("\"Mine, 2 seeds\",test,,the line alone"), HasSubstr("miva,test,tuned")));
}

TEST(Tutorial, FineTunesOnYourGames) {
  const Scratch scratch;
  EXPECT_THAT(follow("tutorials/fine-tune.md", scratch), HasSubstr("fine-tuned"));
  EXPECT_EQ(Csv::read(scratch / "verdicts.csv", {"pred_veracity"}).rows().size(), 3);
  EXPECT_THAT(read_text(scratch / "verdicts.html"), HasSubstr("I was the Seer"));
}

TEST(Tutorial, TrainsOnACluster) {
  const Scratch scratch;
  EXPECT_THAT(follow("tutorials/train-on-a-cluster.md", scratch), HasSubstr("demo, 4 seeds"));
}

TEST(Tutorial, UsesAModelFromPython) {
  if (!fs::exists(fs::path(MIVA_BUILD) / "python/miva")) GTEST_SKIP() << "this build has no Python package";
  const Scratch scratch;
  EXPECT_THAT(follow("tutorials/use-from-python.md", scratch),
              AllOf(HasSubstr("clashes with: Ana claims Seer"), HasSubstr("torch.Size([3, 64])"),
                    HasSubstr("ONNX Runtime agrees: True")));
}

TEST(Extending, TheManualsModalityTrainsAsPrinted) {
  const Scratch scratch;
  follow("extending.md", scratch);
  EXPECT_THAT(read_text(scratch / "verdicts.csv"), HasSubstr(", style +"));
  EXPECT_THAT(read_text(scratch / "style.html"), HasSubstr("without style"));
}

TEST(Tutorial, AddsAModuleWhoseExportNeedsNoMiva) {
  const std::string page = "tutorials/add-a-module.md";
  ASSERT_EQ(blocks_of(page).at(0).code, read_text(source_file("examples/gru.cpp")))
      << "MIVA_WITH_GRU is built from that";
  const Scratch scratch;
  follow(page, scratch, MIVA_WITH_GRU);
  EXPECT_EQ(read_json(scratch / "runs/gru/model.json")["history"], (Json{{"name", "gru"}, {"hidden_width", 128}}));
  EXPECT_GT(dev_macro_f1(scratch / "runs/gru"), 70);

  // Prediction takes a game in parts, through the memory, and the export takes it whole.
  succeed({"simulate", "--games", "3", "--seed", "9", "--out", scratch / "new"});
  must_run({MIVA_WITH_GRU, "predict", scratch / "gru.pt", scratch / "new", "--out", scratch / "p.csv"});
  must_run({MIVA_WITH_GRU, "encode", scratch / "gru.pt", scratch / "new", "--out", scratch / "inputs.pt"});
  const Csv ours = Csv::read(scratch / "p.csv", {"p_false"});
  const Csv theirs(
      must_run({MIVA_PYTHON, source_file("examples/verdicts.py"), scratch / "gru.pt", scratch / "inputs.pt"}).out,
      "printed", {"FALSE"});
  const Json onnx =
      Json::parse(run_reference("onnx_export.py", {scratch / "gru.onnx", scratch / "inputs.pt"}))["probabilities"];
  ASSERT_EQ(ours.rows().size(), theirs.rows().size());
  for (size_t i = 0; i < ours.rows().size(); ++i) {
    ASSERT_NEAR(parse_number(ours.rows()[i][ours.column("p_false")]).value_or(-1),
                parse_number(theirs.rows()[i][theirs.column("FALSE")]).value_or(2), 2e-4)
        << i;
    ASSERT_NEAR(parse_number(ours.rows()[i][ours.column("p_false")]).value_or(-1), onnx.at(i)[kLie].get<double>(), 1e-4)
        << i;
  }
}

}  // namespace
}  // namespace miva
