#include "models/layers.h"

#include <cmath>

namespace miva {

Linear::Linear(int inputs, int outputs, bool bias, double gain)
    : weight_(add_parameter("weight", {outputs, inputs}, {.deviation = gain / std::sqrt(inputs)})),
      bias_(bias ? add_parameter("bias", {outputs}) : at::Tensor()) {}

at::Tensor Linear::forward(const at::Tensor& x) const { return at::linear(x.to(at::kFloat), weight_, bias_); }

at::Tensor Linear::forward(const at::Tensor& x, const Pass& pass) const { return product_(x, weight_, bias_, pass); }

LayerNorm::LayerNorm(int width, double epsilon, bool bias)
    : weight_(add_parameter("weight", {width}, {.mean = 1})),
      bias_(bias ? add_parameter("bias", {width}) : at::Tensor()),
      epsilon_(epsilon) {}

at::Tensor LayerNorm::forward(const at::Tensor& x) const {
  return at::layer_norm(x, weight_.sizes(), weight_, bias_, epsilon_);
}

at::Tensor zeros_as(const at::Tensor& x) { return x.gt(x).to(at::kFloat); }

at::Tensor mean_by_line(const at::Tensor& tokens, const TextInputs& inputs) {
  const PackedText& text = inputs.tokens;
  // No tensor is asked for its size, so that a trace of one game serves for all.
  const at::Tensor zeros = zeros_as(inputs.seats).unsqueeze(1) * zeros_as(tokens[0]);
  return zeros.index_add(0, text.texts.flatten().clamp_min(0), tokens * text.shares.flatten().unsqueeze(1));
}

}  // namespace miva
