#include "train/optimizer.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_amp_update_scale.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <cmath>

namespace miva {

namespace {

constexpr double kFirstScale = 1 << 12;

// As PyTorch names them: "weight", or "weight_ih_l0". Embeddings and biases have other names.
bool is_layer_matrix(const Parameter& parameter) {
  return parameter.value.dim() == 2 && parameter.name.substr(parameter.name.rfind('.') + 1).starts_with("weight");
}

// A GPU takes the norms of all in one launch. On a CPU that is a loop, in which dot products are quicker.
at::Tensor joint_norm(const std::vector<at::Tensor>& tensors, bool at_once) {
  if (at_once) return at::stack(at::_foreach_norm(tensors)).norm();
  std::vector<at::Tensor> squares;
  squares.reserve(tensors.size());
  for (const at::Tensor& tensor : tensors) squares.push_back(tensor.flatten().dot(tensor.flatten()));
  return at::stack(squares).sum().sqrt();
}

}  // namespace

double schedule(size_t step, size_t steps, double warmup) {
  const auto all = static_cast<double>(steps);
  const auto now = static_cast<double>(step);
  const double rising = std::floor(warmup * all);
  return now < rising ? (now + 1) / rising : (all - now) / (all - rising);
}

at::Tensor& gradient_of(const at::Tensor& value) {
  if (!value.grad().defined()) value.mutable_grad() = at::zeros_like(value);
  return value.mutable_grad();
}

Optimizer::Optimizer(const std::vector<Parameter>& parameters, TrainOptions options, bool scales_loss)
    : options_(std::move(options)),
      scales_loss_(scales_loss),
      steps_(at::zeros({}, parameters.front().value.device())),
      scale_(steps_ + (scales_loss ? kFirstScale : 1)),
      steps_at_scale_(steps_.to(at::kInt)) {
  for (const Parameter& parameter : parameters) {
    const double rate = parameter.learning_rate;
    const double decay = is_layer_matrix(parameter) ? options_.weight_decay : 0;
    auto group = std::ranges::find_if(
        groups_, [&](const Group& g) { return g.learning_rate == rate && g.weight_decay == decay; });
    if (group == groups_.end()) group = groups_.insert(group, {.learning_rate = rate, .weight_decay = decay});
    group->names.push_back(parameter.name);
    group->values.push_back(parameter.value);
    group->means.push_back(at::zeros_like(parameter.value));
    group->squares.push_back(at::zeros_like(parameter.value));
  }
}

at::Tensor Optimizer::step(double rate, bool as_on_gpu) {
  const c10::NoGradGuard no_gradients;
  std::vector<at::Tensor> all;
  for (const Group& group : groups_) std::ranges::transform(group.values, std::back_inserter(all), gradient_of);
  const at::Tensor norm = joint_norm(all, as_on_gpu || !scale_.is_cpu()) / scale_;
  const at::Tensor overflowed = norm.isfinite().logical_not().to(at::kFloat);
  // The kernel divides the gradients by this, which saves a pass over them.
  const at::Tensor divisor = (norm / options_.clip).clamp_min(1) * scale_;
  steps_ += 1 - overflowed;
  for (const Group& group : groups_) {
    std::vector<at::Tensor> gradients;
    gradients.reserve(group.values.size());
    for (const at::Tensor& value : group.values) gradients.push_back(std::exchange(value.mutable_grad(), {}));
    at::_fused_adamw_(group.values, gradients, group.means, group.squares, {}, std::vector(gradients.size(), steps_),
                      rate * group.learning_rate, /*beta1=*/0.9, /*beta2=*/0.999, group.weight_decay, /*eps=*/1e-8,
                      /*amsgrad=*/false, /*maximize=*/false, divisor, overflowed);
  }
  if (scales_loss_) {
    at::_amp_update_scale_(scale_, steps_at_scale_, overflowed, /*scale_growth_factor=*/2, /*scale_backoff_factor=*/0.5,
                           /*growth_interval=*/1000);
  }
  return norm;
}

NamedTensors Optimizer::state() const {
  NamedTensors tensors = {{"steps", steps_}, {"scale", scale_}, {"steps_at_scale", steps_at_scale_}};
  for (const Group& group : groups_) {
    for (size_t i = 0; i < group.names.size(); ++i) {
      tensors["means." + group.names[i]] = group.means[i];
      tensors["squares." + group.names[i]] = group.squares[i];
    }
  }
  return tensors;
}

}  // namespace miva
