#include "base/json.h"
#include "base/output.h"
#include "base/text.h"
#include "support/process.h"
#include "support/support.h"
#include "support/videos.h"

namespace miva {
namespace {

class CommandOutputs : public ::testing::Test {
 protected:
  // Each command that writes one file, without the file's name, and an extension that it takes.
  std::vector<std::pair<Words, std::string>> commands() const {
    write_video(scratch_ / "clip.mkv", 10, 3, [](int) { return cv::Mat(32, 32, CV_8UC3, cv::Scalar::all(9)); });
    const Words tracks = {"tracks", scratch_ / "clip.mkv", "--detector", "cascade", "--preview"};
    return {{predict_, ".csv"},
            {{"export", stored_run(), "--out"}, ".pt"},
            {{"encode", stored_run(), talk_, "--out"}, ".inputs"},
            {{"report", source_file("tests/fixtures/0.1.0/predictions.csv"), "--out"}, ".html"},
            {tracks, ".png"},
            {tracks, ".mp4"}};
  }

  Scratch scratch_;
  fs::path talk_ = scratch_.write("talk.csv", "Speaker,Line\nAna,I was the Seer.\n");
  Words predict_ = {"predict", stored_run(), talk_, "--out"};
};

TEST_F(CommandOutputs, ReplaceOnlyOurOwnFileOfTheSameKind) {
  std::string another_kind = R"({"playerNames": ["Ana"]})";
  for (const auto& [command, extension] : commands()) {
    const fs::path theirs = scratch_.write("theirs" + extension, another_kind);
    if (extension != ".mp4") {
      EXPECT_THAT(complaint(command + Words{theirs}), HasSubstr("theirs" + extension + " exists and is not"));
      EXPECT_EQ(read_bytes(theirs), another_kind);
    }
    const fs::path ours = scratch_ / ("ours" + extension);
    succeed(command + Words{ours});
    fs::permissions(ours, fs::perms::owner_read | fs::perms::owner_write);
    succeed(command + Words{ours});
    EXPECT_EQ(fs::status(ours).permissions(), fs::perms::owner_read | fs::perms::owner_write) << extension;
    fs::permissions(ours, fs::perms::owner_read);
    EXPECT_THAT(complaint(command + Words{ours}), HasSubstr("is read-only"));
    another_kind = read_bytes(ours);
  }
  succeed({"tracks", scratch_ / "ours.mp4", "--detector", "cascade"});
}

TEST_F(CommandOutputs, NeverReplaceAnInputOrPredictionsThatSomeoneElseWrote) {
  const fs::path ours = scratch_ / "p.csv";
  succeed(predict_ + Words{ours});
  EXPECT_THAT(complaint({"predict", stored_run(), ours, "--out", ours}), HasSubstr("inputs"));

  for (const std::string& text : {replace_all(read_bytes(ours), ",p_true,p_false,p_neutral", ""),
                                  replace_all(read_bytes(ours), ",p_neutral", ",p_neutral,my notes")}) {
    EXPECT_THAT(complaint(predict_ + Words{scratch_.write("theirs.csv", text)}), HasSubstr("exists and is not"));
  }
}

TEST_F(CommandOutputs, KeepLabelsThatSomeoneAddedToPredictions) {
  const std::string talk = "Speaker,Line,Truthfulness\nAna,Hello.,\nBo,I was the Seer.,TRUE\n";
  const fs::path game = scratch_.write("labelled.csv", talk);
  const Words predict = {"predict", stored_run(), game, "--out", scratch_ / "p.csv"};
  succeed(predict);
  const std::string written = read_bytes(scratch_ / "p.csv");
  for (const auto& [from, to] :
       {std::pair{"Hello.,,,", "Hello.,,FALSE,"}, {"Hello.,,,", "Hello.,Defense,,"}, {"Seer.,,TRUE", "Seer.,,FALSE"}}) {
    scratch_.write("p.csv", replace_all(written, from, to));
    EXPECT_THAT(complaint(predict), HasSubstr("has a label that the transcript lacks")) << to;
  }
  scratch_.write("p.csv", written);
  scratch_.write("labelled.csv", replace_all(talk, "TRUE", "FALSE"));
  succeed(predict);
}

TEST_F(CommandOutputs, GoThroughALinkOrToAStream) {
  fs::create_symlink("elsewhere/p.csv", scratch_ / "link.csv");
  for (int time = 0; time < 2; ++time) succeed(predict_ + Words{scratch_ / "link.csv"});
  EXPECT_TRUE(fs::is_symlink(scratch_ / "link.csv"));
  EXPECT_EQ(succeed(predict_ + Words{"/dev/stdout"}), read_bytes(scratch_ / "elsewhere/p.csv"));
}

TEST_F(CommandOutputs, ThatCannotBeWrittenAreFoundBeforeTheWork) {
  // The game is broken too, and is not got to.
  const fs::path broken = scratch_.write("broken.csv", "no header");
  for (const fs::path& out : {talk_ / "p.csv", scratch_ / std::string(300, 'x')})
    EXPECT_THAT(complaint({"predict", stored_run(), broken, "--out", out}), HasSubstr("cannot write"));
}

TEST_F(CommandOutputs, AReportReplacesItsOwnTablesAndNoOthers) {
  const auto report = [&](const char* name) {
    fs::copy(source_file("tests/fixtures/0.1.0/predictions.csv"), scratch_ / name);
    return run_miva({"report", scratch_ / name, "--out", scratch_ / "r.html"});
  };
  const fs::path theirs = scratch_.write("r-files/the-games-of-a.csv-table-3.tex", "mine");
  EXPECT_THAT(report("a.csv").err, HasSubstr("miva did not write it"));
  EXPECT_FALSE(fs::exists(scratch_ / "r.html"));
  EXPECT_EQ(report("b.csv").status, 0);
  EXPECT_TRUE(fs::exists(scratch_ / "r-files/the-games-of-b.csv-table-3.tex"));
  EXPECT_EQ(report("c.csv").status, 0);
  EXPECT_FALSE(fs::exists(scratch_ / "r-files/the-games-of-b.csv-table-3.tex"));
  EXPECT_EQ(read_bytes(theirs), "mine");
}

TEST_F(CommandOutputs, AFolderAppearsWholeOrNotAtAll) {
  const Outcome outcome = run({"bash", "-c", R"(ulimit -f 2; exec "$@")", "bash", MIVA_PROGRAM, "simulate", "--games",
                               "5.0", "--out", scratch_ / "new/games"});
  EXPECT_THAT(outcome.err, HasSubstr("too large"));
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch_.path()), {}), 1);
}

TEST_F(CommandOutputs, ShowControlCharactersEscaped) {
  EXPECT_EQ(printable("a\x1b[2J\xc2\x9b\r\x7f é£\n"), "a\\u001b[2J\\u009b\\u000d\\u007f é£\n");
  const fs::path file = source_file("tests/cases/escape.csv");
  const Outcome checked = run_miva({"data", "check", file});
  EXPECT_THAT(checked.out, HasSubstr("g\\u001b[2Jx"));
  EXPECT_THAT(complaint({"annotate", file, "--model", "m", "--dry-run"}), HasSubstr("g\\u001b[2Jx"));
}

}  // namespace
}  // namespace miva
