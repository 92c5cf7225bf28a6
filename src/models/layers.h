#pragma once

#include <ATen/core/Generator.h>

#include <memory>
#include <optional>
#include <string>

#include "models/parameters.h"

namespace miva {

// How one pass through the network is made. The default is prediction: float32 and no dropout.
struct Pass {
  at::ScalarType precision = at::kFloat;  // of the encoder's matrix products; all else stays float32
  double encoder_dropout = 0;
  double dropout = 0;
  bool portable = false;                // only LibTorch's own operations, which can be traced, even on a CPU
  std::optional<at::Generator> random;  // for dropout, on the network's device

  bool fuses(const at::Tensor& x) const { return !portable && x.is_cpu() && precision != at::kHalf; }
};

at::Tensor drop(const at::Tensor& x, double probability, const Pass& pass);

class PackedWeight;

class Linear {
 public:
  Linear(Parameters& parameters, const std::string& name, int inputs, int outputs, bool bias = true, double gain = 0.6);

  // [..., inputs] -> [..., outputs], computed in `precision`
  at::Tensor operator()(const at::Tensor& x, at::ScalarType precision = at::kFloat) const;

  // The same in the pass's precision, by the fastest means that the pass allows.
  at::Tensor operator()(const at::Tensor& x, const Pass& pass) const;

  const at::Tensor& weight() const { return weight_; }
  void keep_only_for_prediction() const;  // on a CPU; see `PackedWeight::take_over`

 private:
  at::Tensor weight_;
  at::Tensor bias_;
  std::shared_ptr<PackedWeight> packed_;
};

// Layer normalisation, or T5's root-mean-square kind when it is not `centred`.
class Norm {
 public:
  Norm(Parameters& parameters, const std::string& name, int width, bool centred = true, double epsilon = 1e-5);

  at::Tensor operator()(const at::Tensor& x) const;
  at::Tensor operator()(const at::Tensor& x, const Pass& pass, at::ScalarType precision) const;

 private:
  at::Tensor weight_;
  at::Tensor bias_;
  double epsilon_;
};

}  // namespace miva
