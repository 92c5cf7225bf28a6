#include "base/csv.h"
#include "base/json.h"
#include "base/text.h"
#include "data/seating.h"
#include "runs/sources.h"
#include "support/process.h"
#include "support/tiny.h"

namespace miva {
namespace {

Json experiment(const fs::path& out, const Words& options) {
  return Json::parse(must_run(Words{MIVA_PROGRAM, "sweep", source_file("tests/fixtures/tiny.json"), "--device", "cpu",
                                    "--out", out, "--json"} +
                              options)
                         .out)["points"];
}

std::set<std::string> labelled_speakers(const std::vector<Game>& games) {
  std::set<std::string> speakers;
  for (const Game& game : games) {
    for (size_t at = 0; at < game.labels.size(); ++at) {
      if (game.labels[at].veracity) speakers.insert(person_of(game.table.lines[at], game.table.roster));
    }
  }
  return speakers;
}

void expect_apart(const std::set<std::string>& held_out, const Splits& splits) {
  EXPECT_THAT(held_out, Not(IsEmpty()));
  for (const auto* games : {&splits.train, &splits.dev}) {
    for (const std::string& speaker : labelled_speakers(*games)) EXPECT_FALSE(held_out.contains(speaker)) << speaker;
  }
}

TEST(Experiments, ALearningCurveGrowsItsGamesAndKeepsItsDevAndTest) {
  const Scratch scratch;
  const Json points = experiment(scratch / "s", {"--grid", "data.train_share=0.5,1", "--seeds", "2", "--test"});
  const auto games = [&](const char* share, int seed, const char* split) {
    return read_json(scratch / fmt::format("s/data.train_share={},seed={}/provenance.json", share, seed))[split]["ids"]
        .get<std::set<std::string>>();
  };
  EXPECT_EQ(games("1", 1, "train").size(), 18);
  EXPECT_EQ(games("0.5", 1, "train").size(), 9);
  EXPECT_NE(games("0.5", 1, "train"), games("0.5", 2, "train"));
  EXPECT_EQ(games("0.5", 2, "dev"), games("1", 1, "dev"));
  const Json row = Json::parse(succeed({"eval", scratch / "s/data.train_share=0.5,seed=1",
                                        scratch / "s/data.train_share=0.5,seed=2", "--json"}))["results"]
                       .back();
  EXPECT_EQ(row["metrics"]["n_seeds"], 2);
  EXPECT_EQ(row["metrics"]["veracity"]["macro_f1"], points[0]["tests"]["test"]["tuned"]["veracity.macro_f1"]["mean"]);
  EXPECT_EQ(Csv::read(scratch / "s/figures/table.csv", {"Settings"}).rows().size(), 4);
  const std::string latex = read_text(scratch / "s/figures/table.tex");
  for (const char* split : {"dev", "test"})
    EXPECT_THAT(latex, ::testing::ContainsRegex(fmt::format("& {} & 2 &[^\n]*textbf", split)));
  EXPECT_THAT(read_text(scratch / "s/figures/macro-f1.svg"),
              AllOf(HasSubstr(">data.train_share<"), HasSubstr(">scored on test")));
}

TEST(Experiments, FoldsByPlayerScoreEveryLineOnceByARunThatNeverLearnedItsSpeaker) {
  const Scratch scratch;
  const Json points =
      experiment(scratch / "s", {"--folds", "3", "--grid", "data.split_by=game,player", "--set", "train.epochs=1"});
  for (int fold = 1; fold <= 3; ++fold) {
    const Splits splits = load_splits(
        tiny_config({"data.split_by=player", "data.folds=3", fmt::format("data.fold={}", fold)}), std::nullopt);
    expect_apart(labelled_speakers(splits.fold), splits);
    const Json recorded =
        read_json(scratch / fmt::format("s/data.split_by=player,fold={},seed=1/provenance.json", fold));
    EXPECT_EQ(recorded["held_out_players"]["held_out"].get<std::set<std::string>>(), labelled_speakers(splits.fold));
  }
  std::vector<Json> rows;
  const Json results = Json::parse(succeed({"eval", scratch / "s", "--dev", "--json"}))["results"];
  std::ranges::copy_if(results, std::back_inserter(rows), [](const Json& row) { return row["rule"] == "tuned"; });
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(results.size(), 6) << "the two meet on one set of games, beside the two constant systems";
  EXPECT_EQ(rows[0]["metrics"]["n_scored"], rows[1]["metrics"]["n_scored"]);
  EXPECT_GT(points[1]["dev_tuned"]["veracity.macro_f1"]["mean"].get<double>(), 45)
      << "answers to other lines would get 33";
}

TEST(Experiments, AnotherCorpusIsScoredAsItsPredictionsAreUnlessItWasTrainedOn) {
  const Scratch scratch;
  succeed({"simulate", "--games", "4", "--seed", "9", "--out", scratch / "other"});
  const Json points = experiment(scratch / "s", {"--test-on", scratch / "other"});
  succeed({"predict", scratch / "s/seed=1", scratch / "other", "--out", scratch / "p.csv"});
  EXPECT_EQ(points[0]["tests"]["other"]["tuned"]["veracity.macro_f1"]["mean"],
            Json::parse(succeed({"score", scratch / "p.csv", "--json"}))["veracity"]["macro_f1"]);
  succeed({"simulate", "--games", "24", "--out", scratch / "same"});
  EXPECT_THAT(complaint({"eval", scratch / "s", "--games", scratch / "same"}), HasSubstr("which this model is"));

  const fs::path two_classes = scratch.write("bluffs.csv", "Speaker,Line,Truthfulness\nAna,Hm.,TRUE\nBo,Well.,FALSE\n");
  const Json metrics =
      Json::parse(succeed({"eval", scratch / "s", "--games", two_classes, "--json"}))["results"].back()["metrics"];
  EXPECT_EQ(metrics["confusion"]["classes"], Json::array({"TRUE", "FALSE"}));
}

TEST(Experiments, TwoCorporaOfOneNameAreRefusedBeforeAnyTraining) {
  const Scratch scratch;
  const fs::path first = scratch / "a/test";
  const fs::path second = scratch / "b/test";
  fs::create_directories(first);
  fs::create_directories(second);
  EXPECT_THAT(complaint({"sweep", source_file("tests/fixtures/tiny.json"), "--test-on", first, "--test-on", second,
                         "--out", scratch / "s"}),
              HasSubstr("would both be scored as \"test\""));
  EXPECT_FALSE(fs::exists(scratch / "s"));
  EXPECT_THAT(complaint({"eval", stored_run(), "--games", first, "--games", second}), HasSubstr("rename one"));
}

TEST(Experiments, GamesThatCannotBeScoredAreRefusedBeforeAnyTraining) {
  const Scratch scratch;
  const Words sweep = {"sweep", source_file("tests/fixtures/tiny.json"), "--out", scratch / "s"};
  succeed({"simulate", "--games", "24", "--out", scratch / "same"});
  EXPECT_THAT(complaint(sweep + Words{"--test-on", scratch / "same"}), HasSubstr("which this model is"));
  EXPECT_THAT(complaint(sweep + Words{"--test-on", scratch.write("talk.csv", "Speaker,Line\nAna,Hm.\nBo,Well.\n")}),
              HasSubstr("talk.csv has no labels"));
  EXPECT_THAT(
      complaint(sweep + Words{"--test-on", scratch.write("slip.csv", "Speaker,Line,Truthfulness\nAna,Hm.,Ture\n")}),
      HasSubstr("Ture"));
  succeed({"simulate", "--games", "6", "--out", scratch / "own/train"});
  succeed({"simulate", "--games", "3", "--seed", "9", "--out", scratch / "own/dev"});
  EXPECT_THAT(complaint(sweep + Words{"--data", scratch / "own", "--test"}), HasSubstr("no test games"));
  EXPECT_FALSE(fs::exists(scratch / "s"));
}

TEST(Experiments, FoldsByPlayerMeetFoldsByGameThoughAGuestHasOnlyStrategies) {
  const Scratch scratch;
  succeed({"simulate", "--games", "48", "--out", scratch / "games"});
  for (const fs::path& game : list_files(scratch / "games/labels", ".csv"))
    write_file(game, read_text(game) + ",Guest,Oh my.,No Strategy,\n");
  experiment(scratch / "s", {"--data", scratch / "games", "--folds", "2", "--grid", "data.split_by=player,game",
                             "--set", "train.epochs=1"});
  EXPECT_EQ(Json::parse(succeed({"eval", scratch / "s", "--dev", "--json"}))["results"].size(), 6)
      << "two rules for each, beside the two constant systems";
  EXPECT_THAT(read_text(scratch / "s/data.split_by=player,fold=1,seed=1/MODEL_CARD.md"),
              HasSubstr("split is by player"));
}

TEST_F(RealData, TheBenchmarkCanBeCutByCorpusAndBySpeaker) {
  const auto splits_by = [](const Words& settings) { return load_splits(read_config("", settings), data()); };
  const Splits ego4d = splits_by({"data.train_on=Ego4D"});
  const Splits youtube = splits_by({"data.train_on=YouTube"});
  EXPECT_EQ(ego4d.train.size() + youtube.train.size(), 93);
  EXPECT_EQ(ego4d.dev.size() + youtube.dev.size(), 17);
  for (const Game& game : youtube.train) EXPECT_THAT(game.source, HasSubstr("Youtube"));
  EXPECT_EQ(ego4d.tests.size(), 2);
  const Splits by_player = splits_by({"data.split_by=player"});
  expect_apart(labelled_speakers(by_player.tests.front().games), by_player);
  EXPECT_EQ(by_player.held_out_players.at("test"), labelled_speakers(by_player.tests.front().games));
}

}  // namespace
}  // namespace miva
