#pragma once

#include <ATen/core/Generator.h>
#include <c10/core/ScalarType.h>

#include <optional>

namespace miva {

// How one pass through the network is made. The default is prediction: float32 and no dropout.
struct Pass {
  at::ScalarType precision = at::kFloat;  // of the encoder's matrix products; all else stays float32
  double encoder_dropout = 0;
  double dropout = 0;
  bool portable = false;                // only LibTorch's own operations, which can be traced, even on a CPU
  std::optional<at::Generator> random;  // for dropout, on the network's device
};

}  // namespace miva
