#include "base/csv.h"
#include "base/json.h"
#include "data/corpus.h"
#include "support/support.h"
#include "support/tiny.h"

namespace miva {
namespace {

TEST(Oracle, KnowsLiesAndSaysThatItIsAnOracleEverywhere) {
  const Scratch scratch;
  succeed({"train", source_file("tests/fixtures/tiny.json"), "--out", scratch / "run", "--set", "model.track=oracle",
           "--set", "data.simulation.games=60"});
  succeed({"simulate", "--games", "12", "--seed", "8", "--out", scratch / "games"});
  succeed({"predict", scratch / "run", scratch / "games", "--out", scratch / "p.csv"});
  const Json metrics = Json::parse(succeed({"score", scratch / "p.csv", "--json"}));
  EXPECT_GT(metrics["veracity"]["lie_auc"], 0.9);
  EXPECT_EQ(metrics["track"], "oracle");
  const Csv csv = Csv::read(scratch / "p.csv", {"track"});
  for (const Csv::Row& row : csv.rows()) {
    ASSERT_EQ(row[csv.column("pred_reasoning")].find("oracle: dealt ") == std::string::npos,
              row[csv.column("pred_veracity")] == "NEUTRAL");
  }
  for (const std::string& output :
       {succeed({"score", scratch / "p.csv"}), succeed({"eval", scratch / "run"}),
        succeed({"eval", scratch / "run", "--digest"}), read_text(scratch / "run/model.json"),
        read_text(scratch / "run/summary.json"), read_text(scratch / "run/metrics.jsonl")}) {
    EXPECT_THAT(output, HasSubstr("oracle"));
  }
  EXPECT_THAT(complaint({"predict", scratch / "run", scratch.write("talk.csv", "Speaker,Line\nAna,Hi\n"), "--out",
                         scratch / "q.csv"}),
              HasSubstr("talk.csv: the oracle track needs the dealt cards"));
}

TEST(Oracle, SeesTheCardsButNotLabelsOrTheFuture) {
  const Predictor oracle = random_predictor({"model.track=oracle"});
  const Game game = simulate_games({.games = 1})[0];
  Game other = game;
  other.labels.clear();
  other.table.lines.resize(20);
  auto first = oracle.predict(game);
  first.resize(20);
  EXPECT_LT(largest_difference(first, oracle.predict(other)), 1e-5);
  std::ranges::fill(other.secrets.dealt, "Tanner");
  EXPECT_GT(largest_difference(first, oracle.predict(other)), 0.01);
  EXPECT_THAT(refusal([&] { oracle.predict(game.table); }), HasSubstr("must be given the dealt cards"));
}

}  // namespace
}  // namespace miva
