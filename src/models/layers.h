#pragma once

#include <memory>

#include "models/kernels/ops.h"
#include "models/module.h"

namespace miva {

class Linear : public Module {
 public:
  // The weights start with a deviation of `gain` / sqrt(inputs).
  Linear(int inputs, int outputs, bool bias = true, double gain = 0.6);

  // [..., inputs] -> [..., outputs]
  at::Tensor forward(const at::Tensor& x) const;
  at::Tensor forward(const at::Tensor& x, const Pass& pass) const;  // for an encoder: in the pass's precision

  const at::Tensor& weight() const { return weight_; }
  const at::Tensor& bias() const { return bias_; }
  void keep_only_for_prediction(Precision precision) { product_.keep_only_for_prediction(weight_, bias_, precision); }

 private:
  at::Tensor weight_;
  at::Tensor bias_;
  ops::Product product_;
};

class LayerNorm : public Module {
 public:
  explicit LayerNorm(int width, double epsilon = 1e-5, bool bias = true);

  at::Tensor forward(const at::Tensor& x) const;

 private:
  at::Tensor weight_;
  at::Tensor bias_;
  double epsilon_;
};

// Float32 zeros in the shape of `x`. A trace of zeros_like would name the device that it was made on.
at::Tensor zeros_as(const at::Tensor& x);

// [rows * tokens, width] -> [lines, width]: the mean of each line's own tokens.
at::Tensor mean_by_line(const at::Tensor& tokens, const TextInputs& inputs);

}  // namespace miva
