#include "report/report.h"

#include "base/csv.h"
#include "base/random.h"
#include "base/text.h"
#include "data/corpora/test_games.h"
#include "data/corpus.h"
#include "eval/predictions.h"
#include "game/one_night/simulator.h"
#include "support/process.h"

namespace miva {
namespace {

size_t occurrences(const std::string& text, const std::string& part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

// The page after its script has run, without the script's own data.
std::string rendered(const fs::path& page, const std::string& choices) {
  const Scratch profile;
  const std::string dom =
      must_run({environment("MIVA_CHROMIUM").value_or("chromium"), "--headless", "--no-sandbox", "--disable-gpu",
                "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + profile.path().string(), "--dump-dom", "file://" + page.string() + choices})
          .out;
  EXPECT_EQ(occurrences(dom, "</script>"), 2);
  return dom.substr(0, dom.find(R"(<script type="application/json")"));
}

TEST(Report, KeepsPlayersWordsAsTextInABrowserAndFiltersMissedLies) {
  if (!has_program(environment("MIVA_CHROMIUM").value_or("chromium")))
    GTEST_SKIP() << "install chromium, or name it in MIVA_CHROMIUM";
  const Scratch scratch;
  const std::string markup = "</script><script>document.title='broken'</script><img src=x><!--";
  const fs::path file = scratch.write(
      "p.csv", csv_row({"game_id", "speaker", "line", "Truthfulness", "pred_veracity", "pred_reasoning"}) +
                   csv_row({markup, markup, "I was the Seer. " + markup, "FALSE", "TRUE", markup}) +
                   csv_row({markup, "Bo", "I was the Robber.", "FALSE", "FALSE", "caught"}) +
                   csv_row({markup, "Cy", "Hm.", "NEUTRAL", "NEUTRAL", ""}));
  succeed({"report", "<script>x</script>=" + file.string(), "--out", scratch / "r.html"});
  const std::string page = rendered(scratch / "r.html", "");
  EXPECT_THAT(page, AllOf(HasSubstr("<title>miva report</title>"), Not(HasSubstr("<img")), Not(HasSubstr("<script")),
                          HasSubstr("3 of 3 lines")));
  EXPECT_THAT(page, HasSubstr("<b>&lt;/script&gt;&lt;script&gt;document.title='broken'"));
  EXPECT_EQ(occurrences(page, R"(class="belief")"), 0) << "this file has no beliefs of its own";
  EXPECT_THAT(rendered(scratch / "r.html", "#show=missed"),
              AllOf(HasSubstr("1 of 3 lines"), HasSubstr("I was the Seer."), Not(HasSubstr("caught"))));
}

TEST(Report, SetsRunsAndOthersPredictionsOnTheSameLines) {
  const Scratch scratch;
  succeed({"simulate", "--games", "24", "--out", scratch / "games"});
  must_run(tiny_training(scratch / "run") + Words{"--data", scratch / "games"});
  const Json dev = read_json(scratch / "run/provenance.json")["dev"]["ids"];
  for (size_t game = 0; game < dev.size(); ++game) {
    const std::string name = dev[game].get<std::string>() + ".csv";
    scratch.write("all/" + name, read_bytes(scratch / "games/labels" / name));
    if (game > 0) scratch.write("some/" + name, read_bytes(scratch / "games/labels" / name));
  }
  for (const std::string part : {"all", "some"})
    succeed({"predict", scratch / "run", scratch / part, "--out", scratch / (part + ".csv")});
  succeed({"report", scratch / "run", "A & B_1=" + (scratch / "all.csv").string(), scratch / "some.csv", "--out",
           scratch / "r.html"});

  const std::string page = read_text(scratch / "r.html");
  EXPECT_THAT(page, AllOf(HasSubstr("are simulated"), HasSubstr("Macro-F1 on dev"), HasSubstr("dev, 2 of its games"),
                          Not(HasSubstr("GPT")), Not(HasSubstr(" src=")), Not(HasSubstr("<link"))));
  EXPECT_THAT(
      read_text(scratch / "r-files/dev-table-3.tex"),
      AllOf(HasSubstr("A \\& B\\_1 & - & not stated & not stated"), HasSubstr("tiny & tuned & text + state & public")));
  EXPECT_THAT(read_text(scratch / "r-files/dev-paired.md"), HasSubstr("A & B_1"));
  const Csv table = Csv::read(scratch / "r-files/dev-table-3.csv", {"Macro-F1"});
  EXPECT_EQ(table.rows().back()[table.column("Macro-F1")],
            fmt::format(
                "{:.1f}",
                Json::parse(succeed({"score", scratch / "all.csv", "--json"}))["veracity"]["macro_f1"].get<double>()));
  const auto charts = list_files(scratch / "r-files", ".svg");
  EXPECT_GT(charts.size(), 10);
  must_run(Words{MIVA_PYTHON, "-c", "import sys, xml.dom.minidom as xml; [xml.parse(path) for path in sys.argv[1:]]"} +
           Words(charts.begin(), charts.end()));
}

TEST(Report, MarksPublishedFiguresAndSaysWhenTheirLinesDiffer) {
  const Scratch scratch;
  std::string csv = "game_id,Truthfulness,pred_veracity\n";
  for (const TestGame& game : kTestGames) {
    for (size_t line = 1; line < game.lines; ++line) csv += csv_row({replace_all(game.id, " ", "%20"), "TRUE", "TRUE"});
  }
  succeed({"report", scratch.write("theirs.csv", csv), "--out", scratch / "r.html"});
  const auto table = [&](const std::string& name) { return read_text(scratch / "r-files" / (name + ".csv")); };
  EXPECT_THAT(table("ego4d-test-table-3"),
              AllOf(HasSubstr("GPT-4o,zero-shot,\"published, indicative\",public,74.0,27.6,52.7,52.5,51.2"),
                    HasSubstr("theirs,")));
  EXPECT_THAT(
      table("youtube-test-table-4"),
      HasSubstr(R"("GPT-4o-mini, Body-CoT",zero-shot,"published, indicative",public,64.7,31.3,51.8,48.9,50.0)"));
  EXPECT_THAT(table("ego4d-test-table-5-veracity"),
              HasSubstr(R"("GPT-4o-mini, no history",zero-shot,"published, indicative",public,72.2,13.4)"));
  EXPECT_THAT(table("youtube-test-table-1"),
              HasSubstr(R"("published, indicative",Evidence,60,11.0%,50.0%,30.0%,20.0%)"));
}

TEST(Report, ShowsNoPublishedFigureBesideOtherGoldLabels) {
  const Scratch scratch;
  std::string csv = "game_id,Truthfulness,pred_veracity\n";
  for (const TestGame& game : kTestGames) {
    for (size_t line = 0; line < game.lines; ++line) csv += csv_row({std::string(game.id), "TRUE", "TRUE"});
  }
  succeed({"report", scratch.write("theirs.csv", csv), "--out", scratch / "r.html"});
  EXPECT_THAT(read_text(scratch / "r.html"),
              AllOf(HasSubstr("gold labels differ"), Not(HasSubstr("same lines")), Not(HasSubstr("GPT"))));
  EXPECT_THAT(succeed({"score", scratch / "theirs.csv"}), HasSubstr("has other gold labels"));
}

TEST_F(RealData, TheBenchmarksOwnGoldLabelsAreTheSameLines) {
  const Scratch scratch;
  const auto games = read_corpus(data() / "mida/ego4d", benchmark_schema());
  const std::vector<Prediction> neutral(count_lines(games), {.label = {kNeutral}});
  succeed({"report", scratch.write("p.csv", predictions_csv(games, neutral, benchmark_schema())), "--out",
           scratch / "r.html"});
  EXPECT_THAT(read_text(scratch / "r.html"), HasSubstr("are on these same lines"));
  EXPECT_THAT(read_text(scratch / "r-files/ego4d-test-table-3.csv"),
              HasSubstr("GPT-4o,zero-shot,published,public,74.0"));
}

TEST(Report, PairsFilesWhoseRowsAreMissingOrInAnotherOrder) {
  const Scratch scratch;
  std::vector<std::string> rows;
  for (const Game& game : simulate_games({.games = 6})) {
    for (size_t at = 0; const Line& line : game.table.lines) {
      const std::string gold = benchmark_schema().classes[game.labels[at++].veracity.value_or(0)];
      rows.push_back(csv_row({game.id, line.timestamp, line.speaker, line.text, gold, gold}));
    }
  }
  const auto file = [&](const char* name, size_t missing) {
    std::string csv = "game_id,timestamp,speaker,line,Truthfulness,pred_veracity\n";
    for (size_t row = 0; row < rows.size(); ++row) csv += row == missing ? "" : rows[row];
    Random{missing}.shuffle(rows);
    return scratch.write(name, csv).string();
  };
  succeed({"report", file("a.csv", 5), file("b.csv", 9), file("c.csv", 9999), "--out", scratch / "r.html"});
  const Csv table = Csv::read(scratch / "r-files/the-games-of-a.csv-table-3.csv", {"Rule"});
  std::vector<std::string> rules;
  for (const Csv::Row& row : table.rows())
    rules.push_back(fmt::format("{} {} {}", row.cells[0], row.cells[1], row[table.column("Accuracy")]));
  const std::string one_miss =
      fmt::format(" 1 unanswered as wrong {:.1f}", 100 - (100.0 / static_cast<double>(rows.size())));
  EXPECT_THAT(rules, AllOf(Contains("a" + one_miss), Contains("b" + one_miss), Contains("c  100.0")));
  EXPECT_EQ(Csv::read(scratch / "r-files/the-games-of-a.csv-paired.csv", {"p"}).rows().size(), 3 * 2);
}

TEST(Report, LetsNoFileChangeAnothersScore) {
  const Scratch scratch;
  const std::string header = "game_id,timestamp,speaker,line,Truthfulness,true_category,pred_defense,pred_veracity\n";
  const std::string rows =
      "g,0:01,A,one,TRUE,Defense,TRUE,TRUE\ng,0:02,B,two,FALSE,No "
      "Strategy,FALSE,FALSE\ng,0:03,A,three,NEUTRAL,Defense,TRUE,NEUTRAL\n";
  const std::string fair = scratch.write("fair.csv", header + rows);
  for (const std::string& odd_rows :
       {rows + rows, rows + rows.substr(0, rows.find('\n')), replace_all(rows, "No Strategy", "Defense")}) {
    const std::string odd = scratch.write("odd.csv", header + odd_rows);
    for (const Words& files : {Words{odd, fair}, Words{fair, odd}}) {
      EXPECT_THAT(must_run(Words{MIVA_PROGRAM, "report", "--out", scratch / "r.html"} + files).err,
                  HasSubstr("are not compared"));
      for (const char* table : {"2", "3"}) {
        EXPECT_THAT(read_text(scratch / fmt::format("r-files/the-games-of-fair.csv-table-{}.csv", table)),
                    AllOf(HasSubstr("fair,,not stated,not stated,100.0,100.0,"), Not(HasSubstr("odd"))));
      }
    }
  }
}

TEST(Report, OpensOnWhichDifferencesAreRealAndSetsItsTablesForLatex) {
  const Scratch scratch;
  // Each game has two lies, two truths and a neutral line.
  const auto file = [&](const std::string& name, const std::function<bool(int game, int line)>& is_wrong) {
    std::string csv = "game_id,line,Truthfulness,pred_veracity\n";
    for (int game = 0; game < 8; ++game) {
      for (int line = 0; const char* gold : {"FALSE", "FALSE", "TRUE", "TRUE", "NEUTRAL"}) {
        csv += csv_row({fmt::format("g{}", game), std::to_string(line), gold, is_wrong(game, line) ? "NEUTRAL" : gold});
        ++line;
      }
    }
    return name + "=" + scratch.write(std::to_string(fingerprint(name)) + ".csv", csv).string();
  };
  const Words command = {"report",
                         file("Knows all", [](int, int) { return false; }),
                         "--track",
                         "Knows all=oracle",
                         file(R"(100% {A}_&#$~^\x)", [](int game, int line) { return game == 0 && line == 0; }),
                         file("Near β≥é", [](int game, int line) { return game < 2 && line == 0; }),
                         file("Far", [](int, int line) { return line < 3; }),
                         "--out",
                         scratch / "r.html"};
  succeed(command + Words{"--columns", "Lie F1,Macro-F1,95% interval,Rule"});
  const Csv overview = Csv::read(scratch / "r-files/overview.csv", {"Macro-F1"});
  std::vector<std::string> standings;
  for (const Csv::Row& row : overview.rows()) standings.emplace_back(row[overview.column("Macro-F1 is")]);
  // Far is behind in all eight games, as happens by chance in two of 256 ways.
  EXPECT_THAT(standings,
              ElementsAre("oracle, so not ranked", "best", "may be as good, p = 1.00", "really behind, p = 0.008"));
  const std::string page = read_text(scratch / "r.html");
  EXPECT_LT(page.find("<table id=\"overview\""), page.find("<details"));

  std::string document = "\\documentclass{article}\\usepackage{booktabs,graphicx}\\begin{document}\n";
  for (const fs::path& table : list_files(scratch / "r-files", ".tex")) document += read_text(table) + "\\clearpage\n";
  EXPECT_THAT(document, AllOf(HasSubstr("System & Rule & Track & Lie F1 & Macro-F1 & 95\\% interval \\\\"),
                              HasSubstr("\\caption{"), HasSubstr("oracle & 100.0 & 100.0"),
                              HasSubstr("not stated & \\textbf{96.8} & \\textbf{97.0}")));
  EXPECT_THAT(complaint(command + Words{"--columns", "Macro-F2"}), HasSubstr("did you mean \"Macro-"));
  if (!has_program("pdflatex")) GTEST_SKIP() << "install pdflatex, with booktabs, to compile the tables";
  must_run({"pdflatex", "-halt-on-error", "-no-shell-escape", "-output-directory", scratch.path(),
            scratch.write("paper.tex", document + "\\end{document}\n")});
}

TEST(Report, RemovesAnEarlierOnesFilesAndGivesUnlabelledGamesTheViewerAlone) {
  const Scratch scratch;
  succeed({"report", source_file("tests/fixtures/0.1.0/predictions.csv"), "--out", scratch / "r.html"});
  scratch.write("r-files/notes.md", "mine");
  const fs::path game = scratch.write("night.csv", "Speaker,Line\nAna,I was the Seer.\n");
  succeed({"predict", stored_run(), game, "--out", scratch / "p.csv"});
  for (const Words& systems : {Words{scratch / "p.csv"}, Words{stored_run(), "--games", game}}) {
    succeed(Words{"report", "--out", scratch / "r.html"} + systems);
    EXPECT_THAT(read_text(scratch / "r.html"),
                AllOf(HasSubstr("I was the Seer."), Not(HasSubstr("<details")), Not(HasSubstr("id=\"overview"))));
    EXPECT_THAT(list_folder(scratch / "r-files"),
                ElementsAre(scratch / "r-files/files.json", scratch / "r-files/notes.md"));
  }
}

}  // namespace
}  // namespace miva
