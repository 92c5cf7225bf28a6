#pragma once

#include <torch/csrc/distributed/c10d/Store.hpp>

#include "base/files.h"
#include "train/distributed/launch.h"

namespace miva {

// Where the ranks of a job have found each other: a TCPStore, which rank 0 or torchrun serves.
struct Meeting {
  Launch launch;
  std::string host;
  int port = 0;
  std::string prefix;                     // of this job's keys
  c10::intrusive_ptr<c10d::Store> store;  // which adds the prefix
};

// At MASTER_ADDR if that is set. Otherwise rank 0 takes any free port, and leaves word of it for a moment in the
// nearest existing folder at or above `out`, which all ranks must see. Returns once all have come.
Meeting meet(const Launch& launch, const fs::path& out);

std::string host_name();

}  // namespace miva
