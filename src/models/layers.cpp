#include "models/layers.h"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/_fused_dropout.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>

#include <cmath>

#include "models/kernels/kernels.h"
#include "models/kernels/packed_weight.h"

namespace miva {

at::Tensor drop(const at::Tensor& x, double probability, const Pass& pass) {
  if (probability <= 0) return x;
  if (!x.is_cpu()) return std::get<0>(at::_fused_dropout(x, /*p=*/1 - probability, pass.random));
  // LibTorch draws 64 bits for each value, on one thread, which took a fifth of a step. A byte each is enough.
  const auto dropped = static_cast<int64_t>(std::round(probability * 256));
  const at::Tensor bytes = at::empty({(x.numel() + 7) / 8}, at::kLong)
                               .random_(INT64_MIN, std::optional<int64_t>(), pass.random)
                               .view(at::kByte);
  const at::Tensor kept = bytes.slice(0, 0, x.numel()).view(x.sizes()).to(at::kFloat).ge_(dropped);
  return x * kept.mul_(256 / static_cast<double>(256 - dropped)).to(x.scalar_type());
}

Linear::Linear(Parameters& parameters, const std::string& name, int inputs, int outputs, bool bias, double gain)
    : weight_(parameters.add(name + ".weight", {outputs, inputs}, {.deviation = gain / std::sqrt(inputs)})),
      bias_(bias ? parameters.add(name + ".bias", {outputs}, {}) : at::Tensor()),
      packed_(std::make_shared<PackedWeight>()) {}

at::Tensor Linear::operator()(const at::Tensor& x, at::ScalarType precision) const {
  return at::linear(x.to(precision), weight_.to(precision), bias_.defined() ? bias_.to(precision) : bias_);
}

at::Tensor Linear::operator()(const at::Tensor& x, const Pass& pass) const {
  if (pass.fuses(x) && pass.precision == at::kFloat && !at::GradMode::is_enabled()) {
    if (const auto product = packed_->multiply(x, weight_, bias_)) return *product;
  }
  return (*this)(x, pass.precision);
}

void Linear::keep_only_for_prediction() const { packed_->take_over(weight_); }

Norm::Norm(Parameters& parameters, const std::string& name, int width, bool centred, double epsilon)
    : weight_(parameters.add(name + ".weight", {width}, {.mean = 1})),
      bias_(centred ? parameters.add(name + ".bias", {width}, {}) : at::Tensor()),
      epsilon_(epsilon) {}

at::Tensor Norm::operator()(const at::Tensor& x) const {
  if (bias_.defined()) return at::layer_norm(x, weight_.sizes(), weight_, bias_, epsilon_);
  return x * ((x * x).mean(-1, /*keepdim=*/true) + epsilon_).rsqrt() * weight_;
}

at::Tensor Norm::operator()(const at::Tensor& x, const Pass& pass, at::ScalarType precision) const {
  return pass.fuses(x) && !bias_.defined() ? fused::rms_norm(x, weight_, epsilon_, precision)
                                           : (*this)(x).to(precision);
}

}  // namespace miva
