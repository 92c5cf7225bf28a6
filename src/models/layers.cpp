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

}  // namespace miva
