#include "models/model.h"

#include <ATen/ops/ones.h>

#include "base/json.h"
#include "data/corpus.h"
#include "eval/predictions.h"
#include "support/support.h"
#include "support/tiny.h"

namespace miva {
namespace {

// Written by the release that its name gives, from tests/fixtures/tiny.json. Never write it again.
fs::path stored() { return source_file("tests/fixtures/0.1.0"); }

TEST(StoredRun, StillGivesItsPredictions) {
  const Predictor predictor(stored() / "run");
  const auto games = read_corpus(stored() / "corpus", predictor.spec().schema);
  const Answers now = make_answers(games, predictor.predict(games), predictor.spec().thresholds);
  const Answers then = read_predictions(stored() / "predictions.csv", predictor.spec().schema).answers;
  ASSERT_EQ(now.size(), then.size());
  for (size_t i = 0; i < now.size(); ++i) {
    EXPECT_EQ(now[i].predicted, then[i].predicted);
    EXPECT_THAT(now[i].probabilities, ::testing::Pointwise(DoubleNear(1e-4), then[i].probabilities));
  }
  EXPECT_EQ(run_miva({"eval", stored() / "run"}).status, 0);
}

TEST(StoredRun, ItsExportStillOpensAndAStoppedOneStillResumes) {
  const auto games = read_corpus(stored() / "corpus", werewolf_schema());
  EXPECT_LT(
      largest_difference(Predictor(stored() / "model.pt").predict(games), Predictor(stored() / "run").predict(games)),
      1e-6);
  const Scratch scratch;
  fs::copy(stored() / "stopped", scratch / "run", fs::copy_options::recursive);
  const Outcome outcome = run_miva({"train", stored() / "stopped/config.json", "--out", scratch / "run", "--resume"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("resuming from step"));
}

TEST(StoredRun, FromANewerReleaseIsRefusedWithBothVersions) {
  const Scratch scratch;
  Json json = read_json(stored() / "run/model.json");
  json["version"] = 99;
  write_json(scratch / "model.json", json);
  EXPECT_THAT(refusal([&] { load_model(scratch.path()); }), AllOf(HasSubstr("version 99"), HasSubstr("upgrade")));
}

TEST(StoredRun, CutShortIsRefused) {
  const Scratch scratch;
  fs::copy(stored() / "run", scratch.path());
  const std::string whole = read_bytes(scratch / "weights.safetensors");
  for (const size_t size : {size_t{0}, size_t{7}, size_t{100}, whole.size() - 1}) {
    scratch.write("weights.safetensors", whole.substr(0, size));
    EXPECT_THAT(refusal([&] { load_model(scratch.path()); }),
                AllOf(HasSubstr("weights.safetensors"), HasSubstr("cut short")));
  }
}

TEST(Dropout, DropsItsShareAndKeepsTheMean) {
  const at::Tensor dropped = drop(at::ones({301, 333}), 0.25);
  EXPECT_NEAR(dropped.eq(0).to(at::kFloat).mean().item<float>(), 0.25, 0.01);
  EXPECT_NEAR(dropped.mean().item<float>(), 1, 0.01);
}

}  // namespace
}  // namespace miva
