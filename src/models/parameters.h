#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/formats/safetensors.h"

namespace miva {

// The normal distribution that a parameter starts from.
struct Start {
  double mean = 0;
  double deviation = 0;
};

struct Parameter {
  std::string name;
  at::Tensor value;
  Start start;
  bool learned = true;
};

// Every tensor of a network, by name. Layers keep handles to the same tensors, so loading here changes them there.
class Parameters {
 public:
  // The tensor holds nothing until `initialize` or `load`, so a model that is about to be loaded costs nothing to make.
  at::Tensor add(std::string name, at::IntArrayRef shape, Start start, bool learned = true);

  // A tensor that follows from the network's sizes. It moves with the rest, and is never stored.
  at::Tensor add_constant(const std::string& name, at::Tensor value);

  void initialize(std::string_view prefix, uint64_t seed);

  // Takes every parameter with this prefix from `tensors`, without copying. `place` names their file in errors.
  void load(std::string_view prefix, const NamedTensors& tensors, const std::string& place);

  void freeze(std::string_view prefix);

  // Makes the learned parameters writable and has them gather gradients.
  std::vector<Parameter> start_learning();

  void move_to(at::Device device);
  at::Device device() const { return parameters_.front().value.device(); }

  NamedTensors named() const;
  const NamedTensors& constants() const { return constants_; }

 private:
  std::vector<Parameter> parameters_;
  NamedTensors constants_;
};

}  // namespace miva
