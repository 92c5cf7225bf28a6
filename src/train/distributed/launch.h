#pragma once

#include <optional>
#include <string>

namespace miva {

// What torchrun, mpirun, srun or any launcher that sets RANK and WORLD_SIZE has told this process.
struct Launch {
  int rank = 0;
  int count = 1;
  std::optional<int> local_rank;  // among the processes of this machine, if the launcher says
  bool by_torchrun = false;
};

Launch read_launch();

// What tells this job from others that run at the same time, as far as its launcher says.
std::string job_name();

int timeout_seconds();  // for which a rank may be silent: MIVA_TIMEOUT, or ten minutes
int master_port();

}  // namespace miva
