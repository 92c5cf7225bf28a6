#pragma once

#include <functional>
#include <torch/csrc/distributed/c10d/Backend.hpp>

#include "models/device.h"
#include "train/distributed/meeting.h"

namespace miva {

struct Collective {
  c10::intrusive_ptr<c10d::Backend> backend;
  std::function<void()> close;  // called by all ranks together, or by none
};

// NCCL between GPUs, and Gloo between CPUs. Whoever links the library defines this: the program in collective.cpp, and
// the Python package through torch.distributed, since newer PyTorch has no header for its NCCL backend.
Collective open_collective(const Meeting& meeting, Device device);

}  // namespace miva
