#pragma once

#include <ATen/core/Tensor.h>

#include <mutex>
#include <optional>

namespace miva {

// Float32 matrix products for prediction on a CPU, through the oneDNN inside LibTorch. LibTorch's own choice, MKL, is
// less than half as fast on AMD's CPUs. A weight that is not being trained is laid out for oneDNN once, and not on each
// call. It may be used from several threads.
class PackedWeight {
 public:
  // x times the transposed weight, plus any bias, without a gradient. Nothing if this LibTorch has no oneDNN.
  std::optional<at::Tensor> multiply(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias);

  // Lays the weight out now and empties the original, which can then be neither trained nor saved.
  void take_over(const at::Tensor& weight);

 private:
  at::Tensor packed(const at::Tensor& weight);

  std::mutex mutex_;
  at::Tensor packed_;
  bool is_only_copy_ = false;
  std::pair<const void*, int64_t> source_;  // the weight's memory, and its count of changes
};

}  // namespace miva
