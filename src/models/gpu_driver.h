#pragma once

#include <string>

namespace miva {

struct GpuCard {
  std::string uuid;    // its bytes, the same in every process that sees the card
  int generation = 0;  // the major number of its compute capability
};

// Asks NVIDIA's driver itself, which LibTorch has loaded, so that building miva needs no CUDA headers.
GpuCard describe_gpu(int gpu);

}  // namespace miva
