#pragma once

#include <vector>

#include "models/parameters.h"
#include "train/config.h"

namespace miva {

// The share of the full learning rate at a step, counted from 0: up in a line, then down in a line.
double schedule(size_t step, size_t steps, double warmup);

// AdamW on LibTorch's fused kernel, with clipping by the norm of all gradients. The encoder has its own learning rate,
// and only matrices decay.
class Optimizer {
 public:
  Optimizer(const std::vector<Parameter>& parameters, TrainOptions options);

  // Uses and then clears the gradients. `rate` multiplies the learning rates. Returns the norm before clipping.
  at::Tensor step(double rate);

 private:
  struct Group {
    double learning_rate = 0;
    double weight_decay = 0;
    std::vector<at::Tensor> values;
    std::vector<at::Tensor> means;
    std::vector<at::Tensor> squares;
  };

  TrainOptions options_;
  std::vector<Group> groups_;
  at::Tensor steps_;
};

}  // namespace miva
