#include <cmath>
#include <csignal>
#include <set>

#include "base/json.h"
#include "runs/sweep_file.h"
#include "support/runs.h"

namespace miva {
namespace {

Words sweep(const fs::path& out, const Words& options) {
  return Words{MIVA_PROGRAM, "sweep", source_file("tests/fixtures/tiny.json"), "--device", "cpu", "--out", out} +
         options;
}

TEST(Sweep, CrossesAGridWithSeedsAndCarriesOnAfterAKill) {
  const Scratch scratch;
  const Words command =
      sweep(scratch / "s", {"--seeds", "2", "--grid", "model.width=8,16", "--grid", "model.state=true,false"});
  Process first(command);
  first.wait_until([&] { return !checkpoints_of(scratch / "s/model.width=8,model.state=false,seed=1").empty(); });
  first.signal(SIGKILL);
  first.finish();
  const Outcome outcome = must_run(command);
  EXPECT_THAT(outcome.err, HasSubstr("has finished already"));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("model.width=16, model.state=false"), HasSubstr("±")));

  const Json points = read_json(scratch / "s/sweep.json")["points"];
  ASSERT_EQ(points.size(), 4);
  const auto alone = [&](const std::string& seed) {
    must_run(tiny_training(scratch / seed, {"model.width=8", "model.state=false", "seed=" + seed}));
    return dev_macro_f1(scratch / seed);
  };
  const double a = alone("1");
  const double b = alone("2");
  const Json figure = points[1]["dev_tuned"]["veracity.macro_f1"];
  EXPECT_NEAR(figure["mean"].get<double>(), (a + b) / 2, 1e-9);
  EXPECT_NEAR(figure["deviation"].get<double>(), std::abs(a - b) / std::sqrt(2), 1e-9);
  EXPECT_THAT(succeed({"eval", scratch / "s", "--dev", "--digest"}), HasSubstr("model.state=true), 2 seeds"));
}

TEST(Sweep, HoldsEachGameOutOnce) {
  const Scratch scratch;
  const Json result =
      Json::parse(must_run(sweep(scratch / "s", {"--folds", "3", "--set", "train.epochs=1", "--json"})).out);
  std::multiset<std::string> held_out;
  for (const std::string run : result["points"][0]["runs"]) {
    const Json provenance = read_json(scratch / "s" / run / "provenance.json");
    for (const std::string id : provenance["held_out"]["ids"]) held_out.insert(id);
  }
  EXPECT_EQ(held_out.size(), 21) << "all but the three test games";
  EXPECT_EQ(std::set(held_out.begin(), held_out.end()).size(), 21);

  const Json pooled = Json::parse(succeed({"eval", scratch / "s", "--dev", "--json"}))["results"].back();
  EXPECT_EQ(pooled["split"], "cross-validation");
  EXPECT_EQ(pooled["metrics"]["n_games"], 21);
  EXPECT_EQ(pooled["metrics"]["n_seeds"], 1);
  EXPECT_EQ(pooled["metrics"]["veracity"]["macro_f1"], result["points"][0]["dev_tuned"]["veracity.macro_f1"]["mean"]);
  EXPECT_GT(pooled["metrics"]["veracity"]["macro_f1"].get<double>(), 45)
      << "answers that were matched to other lines would get 33";
}

TEST(Sweep, KeepsEarlierPointsAndShowsOnlyThoseThatAreAlike) {
  const Scratch scratch;
  must_run(sweep(scratch / "s", {"--grid", "train.epochs=1", "--seeds", "2"}));
  EXPECT_THAT(must_run(sweep(scratch / "s", {"--grid", "train.epochs=1,2"})).out,
              AllOf(HasSubstr("train.epochs=2"), HasSubstr(" ± 0.")));
  EXPECT_THAT(must_run(sweep(scratch / "s", {"--grid", "model.width=8"})).out, HasSubstr("train.epochs=2"));
  const Words fine_tuned = {"--init", stored_run(), "--grid"};
  EXPECT_THAT(run(sweep(scratch / "s", fine_tuned + Words{"train.epochs=1"})).err,
              HasSubstr("cannot be resumed: --init"));
  EXPECT_THAT(must_run(sweep(scratch / "s", fine_tuned + Words{"train.epochs=3"})).out,
              AllOf(HasSubstr("also lists 3 earlier"), Not(HasSubstr("train.epochs=2"))));
  EXPECT_EQ(runs_in(scratch / "s").size(), 5);
}

TEST(Sweep, RefusesABadPointBeforeAnyWork) {
  const Scratch scratch;
  EXPECT_THAT(run(sweep(scratch / "s", {"--grid", "train.epochs=1,-1"})).err, HasSubstr("train.epochs is -1"));
  EXPECT_THAT(run(sweep(scratch / "s", {"--grid", "train.epochs=1,1"})).err, HasSubstr("twice"));
  EXPECT_FALSE(fs::exists(scratch / "s"));
}

}  // namespace
}  // namespace miva
