#pragma once

#include <ATen/core/Generator.h>
#include <c10/core/ScalarType.h>

#include <optional>

namespace miva {

// Which of our own CPU kernels a pass may use. Each has its equal in plain LibTorch; see kernels/ops.h.
struct Kernels {
  bool attention = true;
  bool rms_norm = true;
  bool gated_gelu = true;
  bool dropout = true;
  bool products = true;

  bool operator==(const Kernels&) const = default;
};
constexpr Kernels kPortable{false, false, false, false, false};  // as on a GPU, and as can be traced

// How one pass through the network is made. The default is prediction: float32 and no dropout.
struct Pass {
  at::ScalarType precision = at::kFloat;  // of the encoder's matrix products; all else stays float32
  double encoder_dropout = 0;
  double dropout = 0;
  Kernels kernels;
  std::optional<at::Generator> random;  // for dropout, on the network's device
};

}  // namespace miva
