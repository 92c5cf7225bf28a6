#include "train/optimizer.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <cmath>

namespace miva {

double schedule(size_t step, size_t steps, double warmup) {
  const auto all = static_cast<double>(steps);
  const auto now = static_cast<double>(step);
  const double rising = std::floor(warmup * all);
  return now < rising ? (now + 1) / rising : (all - now) / (all - rising);
}

Optimizer::Optimizer(const std::vector<Parameter>& parameters, TrainOptions options)
    : options_(std::move(options)), steps_(at::zeros({})) {
  for (const Parameter& parameter : parameters) {
    const double rate =
        parameter.name.starts_with("encoder.") ? options_.encoder_learning_rate : options_.learning_rate;
    const double decay = parameter.name.ends_with(".weight") && parameter.value.dim() == 2 ? options_.weight_decay : 0;
    auto group = std::ranges::find_if(
        groups_, [&](const Group& g) { return g.learning_rate == rate && g.weight_decay == decay; });
    if (group == groups_.end()) group = groups_.insert(group, {.learning_rate = rate, .weight_decay = decay});
    group->values.push_back(parameter.value);
    group->means.push_back(at::zeros_like(parameter.value));
    group->squares.push_back(at::zeros_like(parameter.value));
  }
}

at::Tensor Optimizer::step(double rate) {
  const c10::NoGradGuard no_gradients;
  at::Tensor squares = at::zeros({});
  for (const Group& group : groups_) {
    for (const at::Tensor& value : group.values) {
      if (!value.grad().defined()) value.mutable_grad() = at::zeros_like(value);
      squares += value.grad().flatten().dot(value.grad().flatten());
    }
  }
  const at::Tensor norm = squares.sqrt();
  // The kernel divides the gradients by this, which saves a pass over them.
  const at::Tensor divisor = (norm / options_.clip).clamp_min(1);
  steps_ += 1;
  for (const Group& group : groups_) {
    std::vector<at::Tensor> gradients;
    gradients.reserve(group.values.size());
    for (const at::Tensor& value : group.values) gradients.push_back(std::exchange(value.mutable_grad(), {}));
    at::_fused_adamw_(group.values, gradients, group.means, group.squares, {}, std::vector(gradients.size(), steps_),
                      rate * group.learning_rate, /*beta1=*/0.9, /*beta2=*/0.999, group.weight_decay, /*eps=*/1e-8,
                      /*amsgrad=*/false, /*maximize=*/false, divisor);
  }
  return norm;
}

}  // namespace miva
