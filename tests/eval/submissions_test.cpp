#include "base/csv.h"
#include "base/json.h"
#include "base/random.h"
#include "base/text.h"
#include "support/process.h"

namespace miva {
namespace {

class Submissions : public ::testing::Test {
 protected:
  void SetUp() override {
    succeed({"simulate", "--games", "24", "--out", games_});
    succeed({"data", "export", "--data", games_, "--out", scratch_ / "lines.csv"});
  }

  Csv lines() const { return Csv::read(scratch_ / "lines.csv", {"line_id"}); }

  // The gold of the test lines, shuffled, but NEUTRAL for the first `wrong` lies.
  std::string submission(const std::string& name, int wrong = 0) const {
    const Csv csv = lines();
    std::vector<std::vector<std::string>> rows;
    for (const Csv::Row& row : csv.rows()) {
      const auto cell = [&](const char* column) { return std::string(row[csv.column(column)]); };
      if (cell("split") != "test") continue;
      rows.push_back({cell("line_id"), cell("game_id"),
                      cell("Truthfulness") == "FALSE" && wrong-- > 0 ? "NEUTRAL" : cell("Truthfulness")});
    }
    Random{1}.shuffle(rows);
    return scratch_.write(name, "line_id,game_id,pred_veracity\n" + csv_text(rows));
  }

  Json test_figures(const std::string& file) const {
    return Json::parse(succeed({"score", file, "--data", games_, "--json"}))["splits"]["test"];
  }

  Scratch scratch_;
  std::string games_ = scratch_ / "games";
};

TEST_F(Submissions, TheExportHasTheLinesOfARunWithNoNameLeftInTheMaskedOnes) {
  must_run(tiny_training(scratch_ / "run") + Words{"--data", games_});
  const Json provenance = read_json(scratch_ / "run/provenance.json");
  const Csv csv = lines();
  std::map<std::string, std::set<std::string>> games;
  std::map<std::string, int> counts;
  std::set<std::string> names;
  std::string raw;
  std::string masked;
  for (const Csv::Row& row : csv.rows()) {
    const auto cell = [&](const char* column) { return std::string(row[csv.column(column)]); };
    games[cell("split")].insert(cell("game_id"));
    ++counts[cell("split")];
    names.insert(cell("speaker"));
    raw += cell("line");
    masked += cell("masked_speaker") + cell("masked_line");
  }
  for (const char* split : {"train", "dev"}) {
    EXPECT_EQ(games[split], provenance[split]["ids"].get<std::set<std::string>>());
    EXPECT_EQ(counts[split], provenance[split]["lines"]);
  }
  EXPECT_EQ(games["test"], provenance["test_ids"].get<std::set<std::string>>());
  EXPECT_TRUE(std::ranges::any_of(names, [&](const std::string& name) { return raw.find(name) != std::string::npos; }));
  for (const std::string& name : names) EXPECT_EQ(masked.find(name), std::string::npos) << name;
  succeed({"data", "export", "--config", scratch_ / "run", "--out", scratch_ / "again.csv"});
  EXPECT_EQ(read_text(scratch_ / "again.csv"), read_text(scratch_ / "lines.csv"));
}

TEST_F(Submissions, NeedOnlyIdsAndAnswersInAnyOrder) {
  const Json perfect = test_figures(submission("a.csv"));
  EXPECT_EQ(perfect["veracity"]["macro_f1"], 100);
  const double count = perfect["n_scored"];
  EXPECT_NEAR(test_figures(submission("b.csv", 3))["veracity"]["accuracy"].get<double>(), 100 * (count - 3) / count,
              1e-9);
  std::string text = read_text(scratch_ / "a.csv");
  text.erase(text.rfind('\n', text.size() - 2) + 1);
  EXPECT_NEAR(test_figures(scratch_.write("short.csv", text))["veracity"]["accuracy"].get<double>(),
              100 * (count - 1) / count, 1e-9);
}

TEST_F(Submissions, AreRefusedWhereTheirLinesAreInDoubt) {
  const std::string good = read_text(submission("a.csv"));
  const std::string first_row(split(good, "\n")[1]);
  const auto complaint_of = [&](const std::string& text) {
    return complaint({"score", scratch_.write("bad.csv", text), "--data", games_});
  };
  EXPECT_THAT(complaint_of(good + first_row), HasSubstr("is in row 2 too"));
  EXPECT_THAT(complaint_of(good + "0" + first_row.substr(first_row.find(','))), HasSubstr("expected 1 to"));
  EXPECT_THAT(complaint_of("game_id,line_id,pred_veracity\nnight,1,TRUE\n"),
              HasSubstr("has no game that is scored here"));
  EXPECT_THAT(complaint_of(replace_all(good, "pred_veracity", "answer")), HasSubstr("has no column pred_veracity"));
  EXPECT_THAT(complaint_of(replace_all(good, "pred_veracity", "p_false")),
              HasSubstr("has no column p_true or p_neutral"));
  EXPECT_THAT(complaint({"score", scratch_ / "a.csv"}), HasSubstr("add --data"));
  EXPECT_THAT(complaint({"report", scratch_ / "a.csv", "--out", scratch_ / "r.html"}), HasSubstr("add --data"));
}

TEST_F(Submissions, OfOneNameAreSeeds) {
  const std::string a = submission("a.csv");
  const std::string b = submission("b.csv", 5);
  const double worse = test_figures(b)["veracity"]["macro_f1"];
  const Words command = {"eval", "Mine=" + a, "Mine=" + b, "--data", games_, "--json"};
  const Json row =
      Json::parse(succeed(command + Words{"--sees", "Mine=video", "--track", "Mine=hindsight"}))["results"].back();
  EXPECT_EQ(row["system"], "Mine, 2 seeds");
  EXPECT_EQ(row["sees"], "hindsight: video");
  EXPECT_NEAR(row["metrics"]["veracity"]["macro_f1"].get<double>(), (100 + worse) / 2, 1e-9);
  EXPECT_NEAR(row["metrics"]["seed_deviations"]["veracity"]["macro_f1"].get<double>(), (100 - worse) / std::sqrt(2),
              1e-9);
  EXPECT_THAT(complaint(command + Words{"--sees", "Theirs=video"}), HasSubstr("--sees"));
}

TEST_F(Submissions, HaveOnlyTheFiguresThatAllTheirSeedsHave) {
  const std::string plain = submission("a.csv", 5);
  const std::string header = "line_id,game_id,pred_veracity";
  const std::string rows = replace_all(read_text(plain).substr(header.size() + 1), "\n", ",0.5,0.2,0.3\n");
  const std::string sure = scratch_.write("b.csv", header + ",p_true,p_false,p_neutral\n" + rows);
  const auto metrics = [&](const std::string& second) {
    return Json::parse(succeed({"eval", "A=" + sure, "A=" + second, "--data", games_, "--json"}))["results"]
        .back()["metrics"];
  };
  EXPECT_EQ(metrics(scratch_.write("c.csv", read_text(sure)))["veracity"]["lie_auc"], 0.5);
  const Json mixed = metrics(plain);
  EXPECT_TRUE(mixed["veracity"]["lie_auc"].is_null());
  EXPECT_FALSE(mixed["intervals"]["veracity"].contains("lie_auc"));
  std::string text = read_text(sure);
  text.replace(text.find(",0.2,"), 5, ",NaN,");
  EXPECT_THAT(must_run({MIVA_PROGRAM, "score", scratch_.write("d.csv", text), "--data", games_}).err,
              HasSubstr("row 2 has no probability"));
}

TEST_F(Submissions, ThatKeepTheirGoldStillGoByTheirIds) {
  const auto with_gold = [&](const std::string& name, const std::string& answers) {
    std::string text = "line_id,game_id,pred_veracity,Truthfulness\n";
    const Csv csv = Csv::read(answers, {"line_id"});
    for (const Csv::Row& row : csv.rows()) text += csv_row({row.cells[0], row.cells[1], "NEUTRAL", row.cells[2]});
    return scratch_.write(name, text).string();
  };
  const std::string right = submission("a.csv");
  const Json results =
      Json::parse(succeed({"eval", with_gold("kept.csv", right), right, "--data", games_, "--json"}))["results"];
  ASSERT_EQ(results.size(), 4) << "both are on one set, beside the two constant systems";
  EXPECT_EQ(results[2]["metrics"]["veracity"]["macro_f1"], results[0]["metrics"]["veracity"]["macro_f1"]);
  EXPECT_THAT(complaint({"eval", with_gold("other.csv", submission("b.csv", 1)), "--data", games_}),
              HasSubstr("the gold of that line_id is FALSE"));
}

TEST_F(Submissions, TheExportIsNotJudgedOutOfOrder) {
  const std::string text = read_text(scratch_ / "lines.csv");
  const auto rows = split(text, "\n");
  const auto predict = [&](size_t first, size_t second) {
    return Words{"predict", stored_run(),
                 scratch_.write("rows.csv", fmt::format("{}\n{}\n{}\n", rows[0], rows[first], rows[second])), "--out",
                 scratch_ / "p.csv"};
  };
  EXPECT_THAT(complaint(predict(2, 1)), HasSubstr("row 3: line_id goes back to 1"));
  succeed(predict(1, 2));
  EXPECT_THAT(complaint({"data", "export", "--data", games_, "--out", scratch_ / "lines.xlsx"}),
              HasSubstr("must end in .csv"));
}

TEST_F(Submissions, WithOneFileNameOrAnEqualsSignStayApart) {
  EXPECT_THAT(succeed({"eval", submission("a/p.csv"), submission("b/p.csv", 5), "lr=2e-5=" + submission("c.csv", 1),
                       "--data", games_, "--digest"}),
              AllOf(HasSubstr("a/p.csv"), HasSubstr("b/p.csv"), HasSubstr("| lr=2e-5 ")));
}

TEST_F(Submissions, ToASplitByPlayerHaveEachLineOnce) {
  const size_t all = lines().rows().size();
  const fs::path config = scratch_.write("c.json", R"({"data": {"source": "folder", "split_by": "player"}})");
  succeed({"data", "export", "--data", games_, "--config", config, "--out", scratch_ / "lines.csv"});
  EXPECT_EQ(lines().rows().size(), all);
  const Json scores =
      Json::parse(succeed({"score", submission("a.csv"), "--data", games_, "--config", config, "--json"}))["splits"];
  EXPECT_EQ(scores.size(), 1);
  EXPECT_EQ(scores["test"]["veracity"]["accuracy"], 100);
}

TEST_F(Submissions, MeetNamedRunsWhoseSavedPredictionsScoreTheSame) {
  for (const char* seed : {"1", "2"})
    must_run(tiny_training(scratch_ / seed, {fmt::format("seed={}", seed)}) + Words{"--data", games_});
  const auto named = [&](const char* run) { return "Ours=" + (scratch_ / run).string(); };
  const Json results = Json::parse(succeed(
      {"eval", named("1"), named("2"), submission("a.csv"), "--json", "--predictions", scratch_ / "saved"}))["results"];
  EXPECT_EQ(results.back()["system"], "a");
  const Json& ours = results[results.size() - 2];
  EXPECT_EQ(ours["system"], "Ours, 2 seeds");
  const auto saved = [&](const char* name) {
    return test_figures(scratch_ / "saved" / name)["veracity"]["macro_f1"].get<double>();
  };
  EXPECT_NEAR(ours["metrics"]["veracity"]["macro_f1"].get<double>(),
              (saved("ours-test-1.csv") + saved("ours-test-2.csv")) / 2, 1e-9);
  must_run(tiny_training(scratch_ / "other", {"model.width=8"}) + Words{"--data", games_});
  EXPECT_THAT(complaint({"eval", named("1"), named("other")}), HasSubstr("not two seeds of one recipe"));
}

TEST_F(RealData, TheExportHasTheBenchmarkAndFewOfItsTestLinesAreByNewSpeakers) {
  const Scratch scratch;
  succeed({"data", "export", "--data", data(), "--out", scratch / "lines.csv"});
  const Csv csv = Csv::read(scratch / "lines.csv", {"line_id"});
  std::set<std::string> known;
  std::map<std::string, int> lines;
  std::map<std::string, int> by_strangers;
  for (const Csv::Row& row : csv.rows()) {
    const std::string speaker = lower(row[csv.column("speaker")]);
    const std::string corpus(row[csv.column("corpus")]);
    if (row[csv.column("split")] != "test") known.insert(speaker);
    if (row[csv.column("split")] != "test") continue;
    ++lines[corpus];
    by_strangers[corpus] += known.contains(speaker) ? 0 : 1;
  }
  EXPECT_EQ(lines, (std::map<std::string, int>{{"Ego4D", 819}, {"YouTube", 1541}}));
  EXPECT_EQ(by_strangers, (std::map<std::string, int>{{"Ego4D", 260}, {"YouTube", 98}}));
}

}  // namespace
}  // namespace miva
