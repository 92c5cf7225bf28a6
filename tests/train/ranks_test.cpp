#include "train/distributed/ranks.h"

#include <algorithm>
#include <csignal>
#include <numeric>

#include "base/json.h"
#include "base/text.h"
#include "support/runs.h"
#include "support/server.h"
#include "support/tiny.h"
#include "support/videos.h"

namespace miva {
namespace {

TEST(Ranks, ComputeTheGradientsOfOneProcess) {
  const Scratch scratch;
  must_run(tiny_training(scratch / "one", one_step()));
  must_run(on_ranks(2) + tiny_training(scratch / "two", one_step()));
  must_run(on_ranks(3) + tiny_training(scratch / "three", one_step() + Words{"train.accumulation=2"}));
  must_run(tiny_training(scratch / "other", one_step() + Words{"loss.veracity.kind=unweighted"}));
  EXPECT_EQ(read_json(scratch / "two/provenance.json")["ranks"], 2);
  EXPECT_LT(gradient_difference(scratch / "one", scratch / "two"), 5e-5);
  EXPECT_LT(gradient_difference(scratch / "one", scratch / "three"), 5e-5);
  EXPECT_GT(gradient_difference(scratch / "one", scratch / "other"), 1e-3);
}

TEST(Ranks, SumGradientsThatFillSeveralBuckets) {
  const Scratch scratch;
  const Words wide = one_step() + Words{"data.simulation.games=4", "model.width=512"};
  must_run(tiny_training(scratch / "one", wide));
  must_run(on_ranks(2) + tiny_training(scratch / "two", wide));
  EXPECT_GT(fs::file_size(scratch / "one/weights.safetensors"), 18 << 20);
  EXPECT_LT(gradient_difference(scratch / "one", scratch / "two"), 5e-5);
}

TEST(Ranks, ThatHaveNoPassageOrDevGameNeitherHangNorCount) {
  const Scratch scratch;
  const Words few = one_step() + Words{"data.simulation.games=3", "train.passage_lines=10000"};
  must_run(tiny_training(scratch / "one", few));
  must_run(on_ranks(2) + tiny_training(scratch / "two", few));
  EXPECT_LT(gradient_difference(scratch / "one", scratch / "two"), 5e-5);
  EXPECT_NEAR(dev_macro_f1(scratch / "one"), dev_macro_f1(scratch / "two"), 1e-9);
}

TEST(Ranks, TrainToTheScoreOfOneWithinTheSpreadOfSeeds) {
  const Scratch scratch;
  std::vector<double> alone;
  std::vector<double> paired;
  for (const std::string seed : {"1", "2", "3", "4"}) {
    const Words settings = {"data.simulation.games=80", "seed=" + seed};
    must_run(tiny_training(scratch / seed, settings));
    const Outcome outcome = must_run(on_ranks(2) + tiny_training(scratch / (seed + "-2"), settings));
    EXPECT_EQ(split(trim(outcome.out), "\n").size(), 1) << "only rank 0 speaks";
    alone.push_back(dev_macro_f1(scratch / seed));
    paired.push_back(dev_macro_f1(scratch / (seed + "-2")));
  }
  const auto [least, most] = std::ranges::minmax(alone);
  EXPECT_GT(least, 55);
  EXPECT_NEAR(std::reduce(paired.begin(), paired.end()) / 4, std::reduce(alone.begin(), alone.end()) / 4, most - least);
}

// Rank 1 leaves its process number in a file.
Words with_known_second_rank(const Words& command, const fs::path& file) {
  return on_ranks(1) + command + Words{":", "-n", "1", "sh", "-c", R"(echo $$ > "$0"; exec "$@")", file} + command;
}

TEST(Ranks, AllStopWhenOneIsAskedAndResumeAsAnotherNumber) {
  const Scratch scratch;
  const Words settings = {"train.epochs=20", "train.patience=20", "train.dropout=0", "train.encoder_dropout=0"};
  const Words command = tiny_training(scratch / "run", settings);
  Process job(with_known_second_rank(command, scratch / "pid"));
  job.wait_until([&] { return !checkpoints_of(scratch / "run").empty(); });
  ::kill(std::stoi(read_bytes(scratch / "pid")), SIGUSR1);
  EXPECT_THAT(job.finish().err,
              AllOf(HasSubstr("stopped and saved"), HasSubstr("through gloo"), Not(HasSubstr("link to them is cut"))));
  EXPECT_THAT(must_run(on_ranks(3) + command + Words{"--resume"}).err, HasSubstr("resuming from step"));

  must_run(tiny_training(scratch / "whole", settings));
  const auto second_epoch = [&](const char* run) {
    return Json::parse(split(read_text(scratch / run / "metrics.jsonl"), "\n").at(1));
  };
  EXPECT_EQ(second_epoch("run")["step"], second_epoch("whole")["step"]);
  EXPECT_NEAR(second_epoch("run")["loss"].get<double>(), second_epoch("whole")["loss"].get<double>(), 1e-3);
}

TEST(Ranks, ADeadOrFrozenOneEndsTheJobWithAnError) {
  const Setting timeout("MIVA_TIMEOUT", "10");
  for (const int fate : {SIGKILL, SIGSTOP}) {
    const Scratch scratch;
    const Words endless = {"data.simulation.games=400", "train.batch_lines=2", "train.passage_lines=1"};
    Process job(with_known_second_rank(tiny_training(scratch / "run", endless), scratch / "pid"));
    job.wait_until([&] {
      const auto events = list_files(scratch / "run/tensorboard", ".miva");
      return !events.empty() && fs::file_size(events[0]) > 1000;
    });
    ::kill(std::stoi(read_bytes(scratch / "pid")), fate);
    const Outcome outcome = job.finish();
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(fate == SIGSTOP ? "has not answered for 10 s" : "signal 9"));
    EXPECT_FALSE(fs::exists(scratch / "run/summary.json"));
  }
}

TEST(Ranks, ShareARefusalAndRefuseToDiffer) {
  const Scratch scratch;
  scratch.write("papers/thesis.tex", "years of work");
  const Outcome refused = run(on_ranks(2) + tiny_training(scratch / "papers"));
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("is not a run"));
  const Words mixed =
      on_ranks(1) + tiny_training(scratch / "run") + Words{":", "-n", "1"} + tiny_training(scratch / "run", {"seed=2"});
  EXPECT_THAT(run(mixed).err, HasSubstr("rank 1 has another config"));
}

TEST(Ranks, ShardExtractionAndDownloadOnce) {
  const Scratch scratch;
  const fs::path resnet = write_tiny_resnet(scratch / "resnet");
  const Server hub(
      [&](const Asked& asked) { return Reply{.body = read_bytes(resnet / fs::path(asked.path).filename())}; });
  const Setting endpoint("HF_ENDPOINT", hub.url());
  const Setting cache("HF_HUB_CACHE", scratch / "hub");
  for (const std::string game : {"a", "b", "c"}) {
    scratch.write("games/" + game + ".csv", "Timestamp,Speaker,Line\n0:00,Ana,Hello.\n");
    write_video(scratch / "games" / (game + ".mkv"), 10, 20,
                [&](int frame) { return cv::Mat(32, 32, CV_8UC3, cv::Scalar(frame * 9, game[0], 0)); });
  }
  const Words extract = {
      MIVA_PROGRAM, "extract", scratch / "games",  "--videos", scratch / "games",           "--json", "--device",
      "cpu",        "--set",   "video.view=frame", "--set",    "video.encoder=some/resnet", "--out"};
  const Outcome sharded = must_run(on_ranks(2) + extract + Words{scratch / "two"});
  EXPECT_EQ(hub.requests().size(), 2);
  EXPECT_EQ(Json::parse(sharded.out)["seen"], 3);
  EXPECT_EQ(sharded.out, must_run(extract + Words{scratch / "one"}).out);
  for (const fs::path& file : list_files(scratch / "one", ".features"))
    EXPECT_EQ(read_bytes(file), read_bytes(scratch / "two" / file.filename()));
}

TEST(Ranks, OfASweepTrainWholeRunsThatAreThoseOfOneProcess) {
  const Scratch scratch;
  const auto sweep = [&](const char* out) {
    return Words{MIVA_PROGRAM, "sweep",      source_file("tests/fixtures/tiny.json"),
                 "--device",   "cpu",        "--seeds",
                 "2",          "--folds",    "2",
                 "--out",      scratch / out};
  };
  const Outcome alone = must_run(sweep("one"));
  const Outcome shared = must_run(on_ranks(3) + sweep("three"));
  EXPECT_EQ(shared.out, alone.out);
  EXPECT_THAT(shared.err, AllOf(HasSubstr("by rank 1"), HasSubstr("by rank 2"), Not(HasSubstr("gloo"))));
  EXPECT_EQ(split(shared.err, "=").size(), 1 + (4 * 2)) << "each run is named once";
  for (const char* run : {"fold=1,seed=1", "fold=1,seed=2", "fold=2,seed=1", "fold=2,seed=2"})
    EXPECT_EQ(results_of(scratch / "three" / run), results_of(scratch / "one" / run)) << run;
}

TEST(Ranks, OfASweepAllSaveOnASignalAndCarryOn) {
  const Scratch scratch;
  const Words sweep = {MIVA_PROGRAM,
                       "sweep",
                       source_file("tests/fixtures/tiny.json"),
                       "--device",
                       "cpu",
                       "--seeds",
                       "3",
                       "--set",
                       "train.epochs=12",
                       "--set",
                       "train.patience=12",
                       "--out",
                       scratch / "s"};
  Process job(on_ranks(2) + sweep);
  job.wait_until(
      [&] { return !checkpoints_of(scratch / "s/seed=1").empty() && !checkpoints_of(scratch / "s/seed=2").empty(); });
  job.signal(SIGUSR1);
  EXPECT_THAT(job.finish().err, HasSubstr("stopped and saved"));
  EXPECT_FALSE(fs::exists(scratch / "s/seed=3"));
  EXPECT_THAT(must_run(on_ranks(2) + sweep).err, HasSubstr("resuming from step"));
  EXPECT_EQ(read_json(scratch / "s/sweep.json")["points"][0]["runs"].size(), 3);
}

TEST(Ranks, MayNotShareAGpu) {
  refuse_shared_gpus({"a", "b", "c"});
  EXPECT_THAT(refusal([] { refuse_shared_gpus({"a", "b", "c", "b"}); }), HasSubstr("ranks 1 and 3 have the same GPU"));
}

}  // namespace
}  // namespace miva
