#include <csignal>

#include "support/runs.h"

namespace miva {
namespace {

// Slurm's three programs are stood in for by scripts. scripts/slurm-check.sh uses the real ones.
class SlurmScript : public ::testing::Test {
 protected:
  SlurmScript() {
    stand_in("srun", R"(echo $1 $2 > options; shift 2; echo $$ > pid; exec "$@")");
    stand_in("scancel", "kill -USR1 $(cat pid)");
    stand_in("scontrol", R"(echo "$@" >> asked; echo localhost)");
  }

  void stand_in(const char* name, const std::string& script) const {
    fs::permissions(scratch_.write(fs::path("bin") / name, "#!/bin/sh\ncd \"$(dirname \"$0\")\"\n" + script),
                    fs::perms::owner_all);
  }

  Words job(const Words& first = {}) const {
    const Words words = tiny_training(scratch_ / "run", {"train.epochs=20", "train.patience=20"});
    return Words{"env",
                 "PATH=" + (scratch_ / "bin").string() + ":" + environment("PATH").value_or(""),
                 "MIVA=" + words[0],
                 "SLURM_JOB_ID=7",
                 "SLURM_CPUS_PER_TASK=3",
                 "SLURM_JOB_NODELIST=n1",
                 source_file("cluster/train.sbatch")} +
           first + Words(words.begin() + 2, words.end());
  }

  Scratch scratch_;
};

TEST_F(SlurmScript, SavesBeforeTheTimeLimitRequeuesAndCarriesOn) {
  Process first(job());
  first.wait_until([&] { return !checkpoints_of(scratch_ / "run").empty(); });
  first.signal(SIGUSR1);
  EXPECT_THAT(first.finish().err, HasSubstr("stopped and saved"));
  EXPECT_THAT(read_text(scratch_ / "bin/options"), HasSubstr("--cpus-per-task=3"));
  EXPECT_THAT(read_text(scratch_ / "bin/asked"), HasSubstr("requeue 7"));
  fs::remove(scratch_ / "bin/asked");
  EXPECT_THAT(must_run(job()).err, HasSubstr("resuming from step"));
  EXPECT_THAT(read_text(scratch_ / "bin/asked"), Not(HasSubstr("requeue")));
}

TEST_F(SlurmScript, LetsASweepSaveWhenItIsCancelledAndDoesNotRequeue) {
  Process cancelled(job({"sweep"}));
  cancelled.wait_until([&] { return !checkpoints_of(scratch_ / "run/seed=1").empty(); });
  cancelled.signal(SIGTERM);
  const Outcome outcome = cancelled.finish();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("stopped and saved"));
  EXPECT_THAT(run(job({"sweep", "--overwrite"})).err, HasSubstr("excludes")) << "each requeue would start again";
  EXPECT_THAT(read_text(scratch_ / "bin/asked"), Not(HasSubstr("requeue")));
}

}  // namespace
}  // namespace miva
