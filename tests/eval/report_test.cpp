#include "eval/report.h"

#include "base/csv.h"
#include "base/text.h"
#include "data/test_games.h"
#include "eval/paired.h"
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
  if (run({"sh", "-c", R"(command -v "${MIVA_CHROMIUM:-chromium}")"}).status != 0)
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
  EXPECT_THAT(page, HasSubstr("<b class=\"\">&lt;/script&gt;&lt;script&gt;document.title='broken'"));
  EXPECT_EQ(occurrences(page, R"(class="belief")"), 3);
  EXPECT_THAT(rendered(scratch / "r.html", "#missed=1"),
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
    for (size_t line = 0; line < game.lines; ++line) csv += csv_row({replace_all(game.id, " ", "%20"), "TRUE", "TRUE"});
  }
  succeed({"report", scratch.write("theirs.csv", csv), "--out", scratch / "r.html"});
  const auto table = [&](const std::string& name) { return read_text(scratch / "r-files" / (name + ".csv")); };
  EXPECT_THAT(table("ego4d-test-table-3"),
              AllOf(HasSubstr("GPT-4o,zero-shot,published,public,74.0,27.6,52.7,52.5,51.2"), HasSubstr("theirs,")));
  EXPECT_THAT(
      table("youtube-test-table-4"),
      HasSubstr(R"("GPT-4o-mini, Body-CoT",zero-shot,"published, indicative",public,64.7,31.3,51.8,48.9,50.0)"));
  EXPECT_THAT(table("ego4d-test-table-5-veracity"),
              HasSubstr(R"("GPT-4o-mini, no history",zero-shot,published,public,72.2,13.4)"));
  EXPECT_THAT(table("youtube-test-table-1"),
              HasSubstr(R"("published, indicative",Evidence,60,11.0%,50.0%,30.0%,20.0%)"));
}

TEST(PairedBootstrap, SeesASmallSteadyLeadThatSeparateIntervalsHide) {
  Contest contest{.schema = werewolf_schema(),
                  .entrants = {{.name = "a", .seeds = {{}}}, {.name = "b", .seeds = {{}}}}};
  for (int game = 0; game < 12; ++game) {
    Labels& labels = contest.games.emplace_back().labels;
    for (int line = 0; line < 60; ++line) {
      labels.push_back({line % 3});
      const int right_until = 4 * game;  // games differ far more than the systems do
      contest.entrants[0].seeds[0].push_back({{(line + (line < right_until + 3 ? 0 : 1)) % 3}});
      contest.entrants[1].seeds[0].push_back({{(line + (line < right_until ? 0 : 1)) % 3}});
    }
  }
  contest.entrants.push_back(contest.entrants[0]);
  const Grid table = paired_table(contest);
  EXPECT_THAT(std::vector(table[1].begin() + 2, table[1].end()),
              ElementsAre("Macro-F1", "+5.0", "+5.0 to +5.0", "0.001"));
  EXPECT_THAT(std::vector(table[3].begin() + 2, table[3].end()),
              ElementsAre("Macro-F1", "+0.0", "+0.0 to +0.0", "1.000"));
  const auto interval = systems_of(contest.entrants[0], contest.games, contest.schema)[0]
                            .summary.figures.at("veracity.macro_f1")
                            .interval.value_or(std::pair{0, 0});
  EXPECT_GT(interval.second - interval.first, 20);
}

}  // namespace
}  // namespace miva
