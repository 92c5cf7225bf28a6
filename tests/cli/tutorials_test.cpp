#include "base/csv.h"
#include "base/json.h"
#include "base/text.h"
#include "support/process.h"
#include "support/runs.h"

namespace miva {
namespace {

// The code blocks of docs/extending.md in this language.
std::vector<std::string> manual_blocks(const std::string& language) {
  const std::string manual = read_text(source_file("docs/extending.md"));
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (size_t start = 0; (start = manual.find(fence, start)) != std::string::npos;) {
    start += fence.size();
    blocks.push_back(manual.substr(start, manual.find("```", start) - start));
  }
  return blocks;
}

// Runs a shell script in `scratch` as if that were the source folder, with `program` as miva.
void run_as_printed(const std::string& script, const Scratch& scratch, const fs::path& program) {
  fs::create_directory(scratch / "bin");
  fs::create_symlink(program, scratch / "bin/miva");
  fs::create_symlink(MIVA_PYTHON, scratch / "bin/python3");
  fs::create_directory_symlink(source_file("configs"), scratch / "configs");
  must_run({"sh", "-ec", "cd \"$0\"; PATH=\"$0/bin:$PATH\"\n" + script, scratch.path()});
}

TEST(Extending, TheManualsModalityTrainsAsPrinted) {
  const Scratch scratch;
  scratch.write("style.py", manual_blocks("python").at(0));
  run_as_printed(manual_blocks("sh").at(0), scratch, MIVA_PROGRAM);
  EXPECT_THAT(read_text(scratch / "verdicts.csv"), HasSubstr(", style +"));
  EXPECT_THAT(read_text(scratch / "style.html"), HasSubstr("without style"));
}

TEST(Extending, TheManualsGruTrainsAsPrintedAndItsExportNeedsNoMiva) {
  ASSERT_EQ(manual_blocks("cpp").at(0), read_text(source_file("examples/gru.cpp")))
      << "MIVA_WITH_GRU is built from that";
  const Scratch scratch;
  run_as_printed(manual_blocks("sh").at(1), scratch, MIVA_WITH_GRU);
  EXPECT_EQ(read_json(scratch / "runs/gru/model.json")["history"], (Json{{"name", "gru"}, {"hidden_width", 128}}));
  EXPECT_GT(dev_macro_f1(scratch / "runs/gru"), 70);

  // Prediction takes a game in parts, through the memory, and the export takes it whole.
  succeed({"simulate", "--games", "3", "--seed", "9", "--out", scratch / "games"});
  must_run({MIVA_WITH_GRU, "predict", scratch / "gru.pt", scratch / "games", "--out", scratch / "p.csv"});
  must_run({MIVA_WITH_GRU, "encode", scratch / "gru.pt", scratch / "games", "--out", scratch / "inputs.pt"});
  const Csv ours = Csv::read(scratch / "p.csv", {"p_false"});
  const Csv theirs(
      must_run({MIVA_PYTHON, source_file("examples/verdicts.py"), scratch / "gru.pt", scratch / "inputs.pt"}).out,
      "printed", {"FALSE"});
  ASSERT_EQ(ours.rows().size(), theirs.rows().size());
  for (size_t i = 0; i < ours.rows().size(); ++i) {
    ASSERT_NEAR(parse_number(ours.rows()[i][ours.column("p_false")]).value_or(-1),
                parse_number(theirs.rows()[i][theirs.column("FALSE")]).value_or(2), 2e-4)
        << i;
  }
}

}  // namespace
}  // namespace miva
