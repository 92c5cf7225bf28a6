#include <algorithm>

#include "base/csv.h"
#include "base/json.h"
#include "base/text.h"
#include "support/process.h"
#include "support/runs.h"
#include "support/support.h"

namespace miva {
namespace {

class Transcripts : public ::testing::Test {
 protected:
  std::string predicted(const fs::path& run, const fs::path& input, const Words& options = {}) const {
    return succeed(Words{"predict", run, input, "--out", "/dev/stdout"} + options);
  }

  // The verdicts alone, without the cells and explanations that hold names and times.
  std::vector<std::string> probabilities(const fs::path& run, const fs::path& input, const Words& options = {}) const {
    const Csv csv(predicted(run, input, options), "it", {"p_false"});
    std::vector<std::string> cells;
    std::ranges::transform(csv.rows(), std::back_inserter(cells),
                           [&](const Csv::Row& row) { return std::string(row[csv.column("p_false")]); });
    return cells;
  }

  // A run of 0.1.0, with its corpus saved again as `text`.
  Words eval_released_run_on(const std::string& text) const {
    scratch_.write("corpus/soirées.csv", text);
    scratch_.write("corpus/corpus.json", read_bytes(own_ / "corpus/corpus.json"));
    return {"eval", own_ / "run", "--data", scratch_ / "corpus", "--json"};
  }

  Scratch scratch_;
  fs::path own_ = source_file("tests/fixtures/0.1.0/own");
  std::string soirees_ = read_text(own_ / "corpus/soirées.csv");
};

TEST_F(Transcripts, NamesAndFormatsMakeNoDifferenceToANewModel) {
  must_run(tiny_training(scratch_ / "run", {"train.epochs=1"}));
  const fs::path run = scratch_ / "run";
  const auto expected = probabilities(run, case_file("start-column.csv"));
  for (const char* name : {"teams.vtt", "elan.txt", "discord.csv"})
    EXPECT_EQ(probabilities(run, case_file(name)), expected) << name;
  EXPECT_EQ(probabilities(run, case_file("whisperx.srt"),
                          {"--speakers", "SPEAKER_00=Odile,SPEAKER_01=Tamsin,SPEAKER_02=Ruben"}),
            expected);
  EXPECT_NE(probabilities(run, case_file("whisperx.srt")), expected);

  std::string plain = read_text(case_file("accents-upper.csv"));
  for (const auto& [from, to] : {std::pair{"Élodie", "Ana"}, {"ÉLODIE", "Ana"}, {"Zoë", "Bo"}, {"ZOË", "Bo"}})
    plain = replace_all(plain, from, to);
  EXPECT_EQ(probabilities(run, case_file("accents-upper.csv")), probabilities(run, scratch_.write("plain.csv", plain)));
  EXPECT_THAT(predicted(run, case_file("accents-upper.csv")), HasSubstr("calls Élodie"));
  EXPECT_THAT(predicted(run, case_file("full-names.csv")), HasSubstr("calls Odile Marsh"));
}

TEST_F(Transcripts, APrivateRowReachesNoModel) {
  const std::string header =
      "Timestamp,Speaker,Line,Channel,Role\n00:04,Ana,I was the Seer and Cleo is a wolf.,,Werewolf\n";
  const std::string rest = "00:50,Bo,I was the Seer.,,\n";
  const auto with = [&](const char* row) {
    return predicted(stored_run(), scratch_.write("g.csv", header + row + rest));
  };
  EXPECT_EQ(with("00:20,Cleo,I was the Robber.,wolves,Minion\n"), with(""));
  EXPECT_NE(with("00:20,Cleo,I was the Robber.,,Minion\n"), with(""));
}

TEST_F(Transcripts, TalkThatTheTokenizerCannotReadIsRefused) {
  const auto names_a_cure = AllOf(HasSubstr("does not know 100%"), HasSubstr("xlm-roberta-base"));
  EXPECT_THAT(complaint({"predict", stored_run(), case_file("chinese-names.csv"), "--out", scratch_ / "p.csv"}),
              names_a_cure);
  EXPECT_EQ(probabilities(stored_run(), scratch_.write("g.txt", "林舟: No.\n苏晚: 林舟?\n林舟: 苏晚 is!\n")).size(), 3);
}

TEST_F(Transcripts, AReleasedRunOnWindows1252OpensOnceThatIsNamed) {
  const std::string expected = succeed(eval_released_run_on(soirees_));
  const std::string script =
      "import sys; sys.stdout.buffer.write(open(sys.argv[1], encoding='utf-8').read().encode('cp1252'))";
  const Words eval = eval_released_run_on(must_run({MIVA_PYTHON, "-c", script, own_ / "corpus/soirées.csv"}).out);
  EXPECT_THAT(complaint(eval), AllOf(HasSubstr("soirées.csv, line 1"), HasSubstr("--encoding")));
  EXPECT_EQ(succeed(eval + Words{"--encoding", "windows-1252"}), expected);

  Json header = read_json(scratch_ / "corpus/corpus.json");
  header["encoding"] = "windows-1252";
  write_json(scratch_ / "corpus/corpus.json", header);
  EXPECT_EQ(succeed(eval), expected);
  EXPECT_EQ(predicted(own_ / "run", scratch_ / "corpus"), predicted(own_ / "run", own_ / "corpus"));
}

// 0.1.0 read the same games from all these files, so the fixture is also a run on them.
TEST_F(Transcripts, AReleasedRunFindsItsGamesAmongWhatItPassedOver) {
  const Words eval = eval_released_run_on(soirees_);
  const std::string expected = succeed(eval);
  for (const char* name : {"teams.vtt", "otter.txt", "youtube-auto.vtt"})
    fs::copy(case_file(name), scratch_ / "corpus" / name);
  fs::copy(own_ / "predictions.csv", scratch_ / "corpus");
  const Csv csv(soirees_, "it", {"Heure"});
  const auto rewritten = [&](const char* channel) {
    std::string text = "Event,Role,Channel," + csv_row(csv.titles());
    for (Csv::Row row : csv.rows()) {
      row.cells[1] += ":00";
      text += fmt::format("party,{},{},{}", row.number, row.number % 5 == 0 ? channel : "", csv_row(row.cells));
    }
    return text;
  };
  EXPECT_EQ(succeed(eval_released_run_on(rewritten(""))), expected);
  EXPECT_NE(succeed(eval_released_run_on(rewritten("den"))), expected) << "private rows are found, and not scored";
}

TEST_F(Transcripts, AnnotatingKeepsEventsAndKeepsPrivateRowsPrivate) {
  const fs::path input = scratch_.write(
      "in/g.csv",
      "start,end,Speaker,Line,Room,Event,Targets\n1000,2500,Ana,I was the Seer.,,,\n3000,4000,Bo,Psst,den,,\n"
      "5000,6000,,more,,,\n7000,,,,,vote,Bo\n8000,9000,Bo,No.,,,\n");
  scratch_.write("in/corpus.json", R"({"columns": {"channel": "Room"}})");
  const fs::path record = scratch_.write(
      "r.json",
      R"({"playerNames": ["Ana", "Bo"], "startRoles": ["Seer", "Werewolf"], "endRoles": ["Seer", "Werewolf"]})");
  succeed({"annotate", input, "--record", record, "--oracle", source_file("tests/fixtures/0.1.0/oracle/run"), "--out",
           scratch_ / "out"});
  const Csv csv = Csv::read(scratch_ / "out/labels/g.csv", {"Line"});
  std::vector<std::string> rows;
  for (const Csv::Row& row : csv.rows()) {
    rows.emplace_back();
    for (const char* title : {"Timestamp", "End", "Speaker", "Channel", "Event", "Targets"})
      rows.back().append(row[csv.column(title)]).append("|");
  }
  EXPECT_THAT(rows, ElementsAre("00:01|00:02.500|Ana||||", "00:03|00:04|Bo|den|||", "00:05|00:06|Bo|den|||",
                                "00:07||||vote|Bo|", "00:08|00:09|Bo||||"));
}

}  // namespace
}  // namespace miva
