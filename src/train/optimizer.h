#pragma once

#include <vector>

#include "models/formats/safetensors.h"
#include "runs/config.h"

namespace miva {

struct Parameter {
  std::string name;
  at::Tensor value;
  double learning_rate = 0;  // at its peak
};

// The share of the full learning rate at a step, counted from 0: up in a line, then down in a line.
double schedule(size_t step, size_t steps, double warmup);

// AdamW on LibTorch's fused kernel, with clipping by the norm of all gradients. Only the matrices of layers
// decay. Nothing here waits for a GPU.
class Optimizer {
 public:
  // `scales_loss` is for float16, in which small gradients would round to zero.
  Optimizer(const std::vector<Parameter>& parameters, TrainOptions options, bool scales_loss = false);

  const at::Tensor& loss_scale() const { return scale_; }  // by which to multiply the loss before going backward

  // Uses and then clears the gradients. `rate` multiplies the learning rates. Returns the norm before clipping. If that
  // is not finite, no weight moves, and a loss scale is halved.
  at::Tensor step(double rate, bool as_on_gpu = false);

  NamedTensors state() const;  // its own tensors, not copies

 private:
  struct Group {
    double learning_rate = 0;
    double weight_decay = 0;
    std::vector<std::string> names;
    std::vector<at::Tensor> values;
    std::vector<at::Tensor> means;
    std::vector<at::Tensor> squares;
  };

  TrainOptions options_;
  bool scales_loss_;
  std::vector<Group> groups_;
  at::Tensor steps_;
  at::Tensor scale_;
  at::Tensor steps_at_scale_;
};

// Gives a parameter that took no part in the loss a gradient of zeros.
at::Tensor& gradient_of(const at::Tensor& value);

}  // namespace miva
