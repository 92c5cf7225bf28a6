#include "base/json.h"
#include "base/random.h"
#include "base/text.h"
#include "data/corpus.h"
#include "game/one_night/simulator.h"
#include "support/runs.h"
#include "support/support.h"

namespace miva {
namespace {

class Lineages : public ::testing::Test {
 protected:
  Words training(const char* out, const fs::path& data, const Words& more = {}) const {
    return tiny_training(scratch_ / out, {"train.epochs=1"}) + Words{"--data", data} + more;
  }

  std::vector<std::string> systems_in(const Words& runs) const {
    std::vector<std::string> systems;
    Words command = {"eval", "--dev", "--json"};
    for (const std::string& name : runs) command.push_back(scratch_ / name);
    const Json results = Json::parse(succeed(command))["results"];
    for (const Json& row : results) {
      if (row["rule"] == "tuned") systems.push_back(fs::path(row["system"].get<std::string>()).filename());
    }
    return systems;
  }

  Scratch scratch_;
  fs::path before_ = source_file("tests/cases/splits-before.csv");
  fs::path after_ = source_file("tests/cases/splits-after.csv");
};

TEST_F(Lineages, AGameThatWasTrainedOnIsNeverScoredAsTest) {
  must_run(training("run", before_));
  succeed({"eval", scratch_ / "run"});
  const fs::path renamed = scratch_.write("renamed.csv", replace_all(read_text(after_), "g0,", "new,"));
  for (const fs::path& data : {after_, renamed}) {
    EXPECT_THAT(complaint({"eval", scratch_ / "run", "--data", data}), HasSubstr("has the lines of g0"));
    EXPECT_THAT(complaint({"report", scratch_ / "run", "--data", data, "--out", scratch_ / "r.html"}),
                HasSubstr("has the lines of g0"));
  }

  // Nor by a grandchild, through an export and then an encoder, once all else has gone.
  succeed({"export", scratch_ / "run", "--out", scratch_ / "model.pt"});
  must_run(training("child", source_file("tests/cases/plain.csv"), {"--init", scratch_ / "model.pt"}));
  fs::remove_all(scratch_ / "run");
  fs::remove(scratch_ / "model.pt");
  for (const Words& parent :
       {Words{"--init", scratch_ / "child"}, Words{"--set", "encoder.name=" + (scratch_ / "child").string()}})
    EXPECT_THAT(run(training("grandchild", renamed, parent)).err, HasSubstr("which an ancestor of this model"));
}

TEST_F(Lineages, ARunKeepsItsOwnSplitsWhenGamesAreAdded) {
  succeed({"simulate", "--games", "8", "--out", scratch_ / "few"});
  succeed({"simulate", "--games", "17", "--out", scratch_ / "more"});
  must_run(training("run", scratch_ / "few"));
  EXPECT_EQ(succeed({"eval", scratch_ / "run", "--data", scratch_ / "more"}), succeed({"eval", scratch_ / "run"}));
}

TEST_F(Lineages, ADigestKeepsOtherTestGamesInColumnsOfTheirOwn) {
  must_run(training("a", before_));
  must_run(training(
      "b", scratch_.write("b.csv", replace_all(read_text(before_), "round 3 turn 0,TRUE", "round 3 turn 0,FALSE")),
      {"--set", "seed=2"}));
  EXPECT_THAT(succeed({"eval", scratch_ / "a", scratch_ / "b", "--digest"}),
              AllOf(HasSubstr("test macro-F1"), HasSubstr("other test macro-F1")));
}

TEST_F(Lineages, OfAReleasedRunAreReadAgainFromItsDataOrKnownByName) {
  const Words folds = {"data.folds=3", "encoder.name=" + stored_run().string()};
  EXPECT_THAT(run(tiny_training(scratch_ / "run", folds)).err, HasSubstr("which an ancestor of this model"));

  const fs::path own = source_file("tests/fixtures/0.1.0/own");
  fs::copy(own, scratch_ / "own", fs::copy_options::recursive);
  Json provenance = read_json(own / "run/provenance.json");
  provenance["data"] = scratch_ / "own/corpus";
  write_json(scratch_ / "own/run/provenance.json", provenance);
  const std::string trained = provenance["train"]["ids"][0];
  const std::string csv = read_text(own / "corpus/soirées.csv");
  scratch_.write("own/corpus/soirées.csv", replace_all(csv, trained + ",00:0", trained + ",00:1"));
  EXPECT_THAT(complaint({"eval", scratch_ / "own/run"}), HasSubstr("the training games in"));
  const fs::path data = scratch_.write("g.csv", replace_all(read_text(after_), "g0,", trained + ","));
  EXPECT_THAT(run(training("run", data, {"--init", scratch_ / "own/run"})).err,
              AllOf(HasSubstr("only by their names"), HasSubstr("an ancestor")));
}

TEST_F(Lineages, ANewSeedOfAReleasedRunIsAveragedWithIt) {
  const fs::path own = source_file("tests/fixtures/0.1.0/own");
  succeed({"train", own / "run/config.json", "--data", own / "corpus", "--set", "seed=2", "--out", scratch_ / "new"});
  EXPECT_THAT(succeed({"eval", own / "run", scratch_ / "new", "--data", own / "corpus"}), HasSubstr(", 2 seeds"));
}

TEST_F(Lineages, OnlyRunsThatDifferInTheirSeedAloneAreAveraged) {
  const fs::path other =
      scratch_.write("other.csv", replace_all(read_text(before_), "round 0 turn 0,TRUE", "round 0 turn 0,FALSE"));
  const Words second = {"--set", "seed=2"};
  must_run(training("a", before_));
  must_run(training("b", before_, second));
  must_run(training("other-data", other, second));
  must_run(training("of-a", before_, {"--init", scratch_ / "a"}));
  must_run(training("of-a-too", before_, second + Words{"--init", scratch_ / "a"}));
  must_run(training("of-b", before_, second + Words{"--init", scratch_ / "b"}));
  fs::copy(scratch_ / "a", scratch_ / "copy", fs::copy_options::recursive);
  EXPECT_THAT(systems_in({"a", "b", "copy"}), ElementsAre("tiny, 2 seeds"));
  EXPECT_THAT(systems_in({"a", "a"}), ElementsAre("tiny"));

  EXPECT_THAT(systems_in({"a", "other-data"}), ElementsAre("tiny", "other-data"));
  EXPECT_THAT(systems_in({"of-a", "of-b", "of-a-too"}), ElementsAre("tiny, fine-tuned, 2 seeds", "of-b"));

  // Nor is a finished run taken for one that has another parent.
  EXPECT_THAT(run(training("a", before_, {"--resume", "--init", scratch_ / "b"})).err, HasSubstr("not absent"));
  EXPECT_THAT(run(training("of-a", before_, {"--resume"})).err, HasSubstr("--init is absent"));
  EXPECT_THAT(must_run(training("of-a", before_, {"--resume", "--init", scratch_ / "copy"})).err,
              HasSubstr("finished already"));
  must_run(training("a", other, {"--overwrite"}));
  EXPECT_THAT(run(training("of-a", before_, {"--resume", "--init", scratch_ / "a"})).err,
              HasSubstr("is not the model that it started from"));
}

// Lies and truths by the toss of a coin, in lines that are all different, so that a model can learn them by heart and
// in no other way.
std::string random_corpus(uint64_t seed) {
  Random random{seed};
  std::string csv = "game,Speaker,Line,Truthfulness\n";
  for (int line = 0; line < 64 * 40; ++line) {
    std::string text;
    for (int word = 0; word < 4; ++word)
      text += fmt::format(" {:c}{:c}{:c}", 'a' + random.below(26), 'a' + random.below(26), 'a' + random.below(26));
    csv += fmt::format("g{},Player{},{},{}\n", line / 40, random.below(16), text, random.chance(0.5) ? "T" : "F");
  }
  return csv;
}

// Whatever is scored on lines that it has seen, or chosen on the lines that it scores, rises above chance.
TEST(RandomLabels, LeaveEveryWayOfTrainingAndScoringAtChance) {
  const Scratch scratch;
  const Setting cache("XDG_CACHE_HOME", scratch / "cache");
  const fs::path data = scratch.write("games.csv", random_corpus(1));
  const Words settings = {"train.epochs=4", "model.lie_head=deep", "loss.lie_ridge=0", "model.history_layers=0"};
  const auto training = [&](const char* out, const Words& more) {
    return tiny_training(scratch / out, settings + more) + Words{"--data", data};
  };
  const auto test_auc = [&](const char* out) {
    return Json::parse(succeed({"eval", scratch / out, "--json"}))["results"]
        .back()["metrics"]["veracity"]["lie_auc"]
        .get<double>();
  };
  must_run(training("plain", {}));
  succeed({"predict", scratch / "plain", data, "--out", scratch / "p.csv"});
  ASSERT_GT(Json::parse(succeed({"score", scratch / "p.csv", "--json"}))["veracity"]["lie_auc"].get<double>(), 0.8)
      << "a leak would show";

  const std::string encoder = "encoder.name=" + (scratch / "plain").string();
  must_run(training("players", {"data.split_by=player"}));
  must_run(training("init", {"data.split_seed=2"}) + Words{"--init", scratch / "plain"});
  must_run(training("frozen", {"data.split_seed=3", encoder, "train.encoder_learning_rate=0"}));
  for (const char* out : {"plain", "players", "init", "frozen"}) EXPECT_NEAR(test_auc(out), 0.5, 0.1) << out;
  for (const Words& leaky : {Words{encoder, "data.folds=3"}, Words{encoder, "data.split_by=player"}})
    EXPECT_EQ(run(training("leaky", leaky)).status, 2);

  // One corpus can lie two or three points from chance for every model, so this is the mean of several.
  constexpr int kCorpora = 3;
  double auc = 0;
  double macro_f1 = 0;
  for (int seed = 1; seed <= kCorpora; ++seed) {
    scratch.write("games.csv", random_corpus(seed));
    Words sweep = training(fmt::format("folds{}", seed).c_str(), {}) + Words{"--folds", "14", "--json"};
    sweep[1] = "sweep";
    const Json pooled = Json::parse(must_run(sweep).out)["points"][0]["dev_tuned"];
    auc += pooled["veracity.lie_auc"]["mean"].get<double>() / kCorpora;
    macro_f1 += pooled["veracity.macro_f1"]["mean"].get<double>() / kCorpora;
  }
  EXPECT_NEAR(auc, 0.5, 0.03);
  EXPECT_LT(macro_f1, 52);
}

}  // namespace
}  // namespace miva
