#include "train/distributed/launch.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace miva {
namespace {

struct Launcher {
  const char* count;
  const char* rank;
  const char* local_rank;
  const char* mark;  // is set only by this launcher
};

constexpr Launcher kTorchrun{"WORLD_SIZE", "RANK", "LOCAL_RANK", "TORCHELASTIC_RUN_ID"};
constexpr Launcher kOpenMpi{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK",
                            "OMPI_COMM_WORLD_RANK"};
constexpr Launcher kMpich{"PMI_SIZE", "PMI_RANK", "MPI_LOCALRANKID", "MPI_LOCALRANKID"};
constexpr Launcher kSlurmStep{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_LOCALID", "SLURM_STEP_NUM_TASKS"};
constexpr Launcher kPlain{"WORLD_SIZE", "RANK", "LOCAL_RANK", "RANK"};

std::optional<int> whole_variable(const char* name, int least = 0, int most = 10'000'000) {
  const auto text = environment(name);
  if (!text) return std::nullopt;
  const auto number = parse_whole(*text);
  if (!number || *number < least || *number > most)
    refuse("{} is {}; set it to a whole number from {} to {}, or unset it", name, quote(*text), least, most);
  return static_cast<int>(*number);
}

// The innermost, as one launcher may be started by another. A batch script is not a step, so a program that it starts
// directly runs alone.
std::optional<Launcher> find_launcher() {
  const auto is_at_work = [](const Launcher& launcher) {
    return environment(launcher.mark) && environment(launcher.count);
  };
  for (const Launcher& launcher : {kTorchrun, kOpenMpi, kMpich}) {
    if (is_at_work(launcher)) return launcher;
  }
  // A script may copy Slurm's numbers into these names. Other numbers come from a launcher inside the step.
  if (is_at_work(kPlain) && environment(kPlain.count) != environment(kSlurmStep.count)) return kPlain;
  if (is_at_work(kSlurmStep)) return kSlurmStep;
  return std::nullopt;
}

}  // namespace

Launch read_launch() {
  const auto launcher = find_launcher();
  if (!launcher) return {};
  const int count = whole_variable(launcher->count, 1).value_or(1);
  return {.rank = whole_variable(launcher->rank, 0, count - 1).value_or(0),
          .count = count,
          .local_rank = whole_variable(launcher->local_rank),
          .by_torchrun = std::string_view(launcher->mark) == kTorchrun.mark};
}

std::string job_name() {
  std::string name;
  for (const char* part : {"PMIX_NAMESPACE", "SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT"})
    name += environment(part).value_or("") + "/";
  return name;
}

int timeout_seconds() { return whole_variable("MIVA_TIMEOUT", 1).value_or(600); }

int master_port() { return whole_variable("MASTER_PORT", 1, 65535).value_or(29500); }

}  // namespace miva
