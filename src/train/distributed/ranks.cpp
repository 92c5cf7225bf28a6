#include "train/distributed/ranks.h"

#include <dlfcn.h>

#include <array>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "hub/hub.h"

namespace miva {
namespace {

struct Launcher {
  const char* count;
  const char* rank;
  const char* local_rank;
  const char* mark;  // is set only by this launcher
};

// Innermost first, as torchrun and mpirun may themselves be started by srun. A batch script is not a step, so a
// program that it starts directly runs alone.
constexpr std::array<Launcher, 4> kLaunchers{{
    {"WORLD_SIZE", "RANK", "LOCAL_RANK", "TORCHELASTIC_RUN_ID"},
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_SIZE", "PMI_RANK", "MPI_LOCALRANKID", "MPI_LOCALRANKID"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_LOCALID", "SLURM_STEP_NUM_TASKS"},
}};

int whole_number(const char* name, int fallback) {
  const auto text = environment(name);
  if (!text) return fallback;
  const auto number = parse_number(*text);
  if (!number || *number < 0 || *number > 1e7)
    refuse("{} is {}; set it to a whole number, or unset it", name, quote(*text));
  return static_cast<int>(*number);
}

}  // namespace

Launch read_launch() {
  for (const Launcher& launcher : kLaunchers) {
    if (!environment(launcher.mark)) continue;
    return {whole_number(launcher.rank, 0), whole_number(launcher.count, 1), whole_number(launcher.local_rank, 0),
            &launcher == kLaunchers.data()};
  }
  return {};
}

int timeout_seconds() { return std::max(1, whole_number("MIVA_TIMEOUT", 600)); }

void Ranks::leader_only(const std::function<void()>& work) {
  if (count() == 1) return work();
  std::string outcome;  // empty, or an exit code and a message
  try {
    if (leads()) work();
  } catch (const InputError& error) {
    outcome = std::string("2") + error.what();
  } catch (const std::exception& error) {
    outcome = std::string("1") + error.what();
  }
  outcome = gather(outcome).front();
  if (outcome.starts_with('2')) refuse("{}", outcome.substr(1));
  if (outcome.starts_with('1')) fail("{}", outcome.substr(1));
}

void Ranks::leader_first(const std::function<void()>& work) {
  leader_only(work);
  if (!leads()) work();
}

std::unique_ptr<Ranks> join_by_mpi(const Launch& launch) {
  const fs::path path = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / "libmiva_mpi.so";
  void* module = ::dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr)
    refuse("{} processes were started, and MPI cannot be loaded: {}; build miva where MPI is installed", launch.count,
           ::dlerror());
  const auto join = reinterpret_cast<Ranks* (*)(const Launch&, int)>(::dlsym(module, "miva_join_by_mpi"));
  return std::unique_ptr<Ranks>(join(launch, timeout_seconds()));
}

std::unique_ptr<Ranks> join_ranks(const std::string& device) {
  const Launch launch = read_launch();
  if (launch.count > 1 && device.starts_with("cuda:")) {
    refuse("--device {} would put all {} processes on one GPU; use --device cuda", device, launch.count);
  }
  const Device chosen = choose_device(device, launch.local_rank);
  if (launch.count == 1) return std::make_unique<Ranks>(Launch(), chosen);
  if (launch.by_torchrun && !chosen.gpu)
    refuse("torchrun serves only GPUs here; on CPUs, start miva with mpirun or srun");
  if (launch.rank > 0) {
    silence_notes();
    forbid_downloads();
  }
  return chosen.gpu ? join_by_nccl(launch, chosen) : join_by_mpi(launch);
}

}  // namespace miva
