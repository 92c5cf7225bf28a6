#pragma once

#include <ATen/core/Tensor.h>

namespace miva {

// A linear layer's weight in 8 bits, for prediction on a CPU through oneDNN. Each of its rows has a scale of its own,
// and so has each token that it multiplies. So it needs no calibration, and a token's result does not depend on the
// others in its batch. It may be used from several threads.
class Int8Weight {
 public:
  Int8Weight(const at::Tensor& weight,
             const at::Tensor& bias);  // which may be undefined. Refuses a LibTorch without oneDNN.

  at::Tensor multiply(const at::Tensor& x) const;  // x times the transposed weight, plus the bias, in float32

 private:
  at::Tensor scales_;  // [outputs]
  at::Tensor bias_;
  at::Tensor packed_;   // for oneDNN
  at::Tensor columns_;  // [inputs, outputs], the same bytes for the tokens' outliers
};

}  // namespace miva
