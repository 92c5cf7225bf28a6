#pragma once

#include <ATen/core/Tensor.h>

namespace miva {

// A linear layer's weight in 8 bits, for prediction on a CPU through oneDNN. Each of its rows has a scale of its own,
// and so has each token that it multiplies. So it needs no calibration, and a token's result does not depend on the
// others in its batch. It may be used from several threads.
class Int8Weight {
 public:
  explicit Int8Weight(const at::Tensor& weight);  // refuses a LibTorch without oneDNN

  // x times the transposed weight, plus any bias, in float32.
  at::Tensor multiply(const at::Tensor& x, const at::Tensor& bias) const;

 private:
  at::Tensor packed_;
  at::Tensor scales_;  // [outputs]
};

}  // namespace miva
