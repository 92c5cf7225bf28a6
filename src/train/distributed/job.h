#pragma once

#include "base/files.h"
#include "train/distributed/ranks.h"

namespace miva {

// Does `work` as one rank of the job that this process was launched in, or alone if there is none. `device` is as for
// `choose_device`, and `out` is what the job writes. All ranks but the first are quiet, and do not download.
void run_job(const std::string& device, const fs::path& out, const std::function<void(Ranks&)>& work);

}  // namespace miva
