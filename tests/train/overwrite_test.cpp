#include <csignal>

#include "base/json.h"
#include "base/text.h"
#include "support/runs.h"
#include "support/support.h"

namespace miva {
namespace {

Words slow_training() { return {"train.epochs=16", "train.patience=16"}; }

Outcome stop_once_saved(const Words& command, const fs::path& run) {
  Process training(command);
  training.wait_until([&] { return !checkpoints_of(run).empty(); });
  training.signal(SIGTERM);
  return training.finish();
}

TEST(Overwriting, NeverHappensUnaskedOrToAnotherToolsFolder) {
  const Scratch scratch;
  scratch.write("theirs/provenance.json", R"({"tool": "another"})");
  scratch.write("theirs/checkpoints/1.pt", "weeks of work");
  for (const char* flag : {"--overwrite", "--resume"})
    EXPECT_THAT(run(tiny_training(scratch / "theirs") + Words{flag}).err, HasSubstr("is not a run"));
  EXPECT_TRUE(fs::exists(scratch / "theirs/checkpoints/1.pt"));

  must_run(tiny_training(scratch / "run"));
  const uint64_t results = results_of(scratch / "run");
  EXPECT_THAT(run(tiny_training(scratch / "run")).err, HasSubstr("--overwrite"));
  EXPECT_THAT(run(tiny_training(scratch / "run") + Words{"--overwrite", "--data", scratch / "none"}).err,
              HasSubstr("does not exist"));
  EXPECT_THAT(
      run(tiny_training(scratch / "run", {"encoder.name=" + (scratch / "run").string()}) + Words{"--overwrite"}).err,
      HasSubstr("the same run"));
  fs::permissions(scratch / "run/weights.safetensors", fs::perms::owner_read);
  EXPECT_THAT(run(tiny_training(scratch / "run") + Words{"--overwrite"}).err, HasSubstr("is read-only"));
  EXPECT_EQ(results_of(scratch / "run"), results);
}

TEST(Overwriting, KeepsTheOldRunUntilTheNewOneHasFinished) {
  const Scratch scratch;
  must_run(tiny_training(scratch / "whole", slow_training()));
  must_run(tiny_training(scratch / "run"));
  for (const char* file : {"run/notes.txt", "run/tensorboard/notes.txt"}) scratch.write(file, "mine");
  const uint64_t old = results_of(scratch / "run");
  const Words command = tiny_training(scratch / "run", slow_training());
  EXPECT_EQ(stop_once_saved(command + Words{"--overwrite"}, scratch / "run/replacement").status, 1);
  EXPECT_EQ(results_of(scratch / "run"), old);
  succeed({"eval", scratch / "run"});

  EXPECT_THAT(must_run(command + Words{"--resume"}).err, HasSubstr("resuming from step"));
  EXPECT_EQ(results_of(scratch / "run"), results_of(scratch / "whole"));
  EXPECT_FALSE(fs::exists(scratch / "run/replacement"));
  for (const char* file : {"run/notes.txt", "run/tensorboard/notes.txt"}) EXPECT_EQ(read_bytes(scratch / file), "mine");
}

TEST(Overwriting, ACopyMadeOfLinksLeavesTheOriginalAlone) {
  const Scratch scratch;
  must_run(tiny_training(scratch / "run"));
  const uint64_t results = results_of(scratch / "run");
  const std::string config = read_bytes(scratch / "run/config.json");
  fs::create_directory(scratch / "copy");
  for (const fs::path& file : fs::directory_iterator(scratch / "run"))
    fs::create_symlink(file, scratch / "copy" / file.filename());
  must_run(tiny_training(scratch / "copy", {"seed=2"}) + Words{"--overwrite"});
  EXPECT_EQ(results_of(scratch / "run"), results);
  EXPECT_EQ(read_bytes(scratch / "run/config.json"), config);
  EXPECT_NE(results_of(scratch / "copy"), results);
}

TEST(Overwriting, AStoppedSweepIsAllOldAndThenAllNew) {
  const Scratch scratch;
  const Words sweep = {MIVA_PROGRAM, "sweep", source_file("tests/fixtures/tiny.json"),
                       "--device",   "cpu",   "--seeds",
                       "2",          "--out", scratch / "s"};
  const auto epochs = [&] {
    const auto of = [&](const char* run) {
      return read_json(scratch / "s" / run / "config.json")["train"]["epochs"].get<int>();
    };
    return std::pair{of("seed=1"), of("seed=2")};
  };
  must_run(sweep);
  const std::string listed = read_bytes(scratch / "s/sweep.json");
  const Words longer = sweep + Words{"--set", "train.epochs=8", "--set", "train.patience=8"};
  EXPECT_EQ(stop_once_saved(longer + Words{"--overwrite"}, scratch / "s/replacement/seed=2").status, 1);
  EXPECT_EQ(epochs(), std::pair(2, 2));
  EXPECT_EQ(read_bytes(scratch / "s/sweep.json"), listed);
  EXPECT_THAT(must_run(longer).err, HasSubstr("resuming from step"));
  EXPECT_EQ(epochs(), std::pair(8, 8));
  EXPECT_NE(read_bytes(scratch / "s/sweep.json"), listed);
  EXPECT_FALSE(fs::exists(scratch / "s/replacement"));

  fs::rename(scratch / "s/seed=1", scratch / "elsewhere");
  fs::create_directory_symlink(scratch / "elsewhere", scratch / "s/seed=1");
  EXPECT_THAT(run(sweep + Words{"--overwrite"}).err, HasSubstr("is a link"));
}

TEST(UnfinishedRun, IsNotTakenForAFinishedOne) {
  const Scratch scratch;
  must_run(tiny_training(scratch / "run"));
  fs::remove(scratch / "run/summary.json");
  const std::string game = source_file("tests/cases/plain.csv");
  for (const Words& command :
       {Words{"eval", scratch / "run"}, Words{"predict", scratch / "run", game, "--out", scratch / "p.csv"},
        Words{"export", scratch / "run", "--out", scratch / "m.pt"}})
    EXPECT_THAT(complaint(command), HasSubstr("has not finished"));
  EXPECT_THAT(run(tiny_training(scratch / "child") + Words{"--init", scratch / "run"}).err,
              HasSubstr("has not finished"));
}

}  // namespace
}  // namespace miva
