#pragma once

#include <torch/nn/module.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "models/formats/safetensors.h"

namespace miva {

// The normal distribution that a tensor starts from.
struct Start {
  double mean = 0;
  double deviation = 0;
};

// A torch::nn::Module whose tensors may wait for their values, so that a model that is about to be loaded costs
// nothing to make. Whatever is registered in PyTorch's own way, such as a torch::nn::GRU, works too.
class Module : public torch::nn::Module {
 public:
  const std::map<std::string, Start>& starts() const { return starts_; }

 protected:
  // These two hold nothing until `initialize_weights` or `load_weights`. A buffer is stored and not learned.
  at::Tensor add_parameter(const std::string& name, at::IntArrayRef shape, Start start = {});
  at::Tensor add_buffer(const std::string& name, at::IntArrayRef shape, Start start = {});

  // A tensor that follows from the network's sizes. It moves with the rest, and is never stored.
  at::Tensor add_constant(const std::string& name, at::Tensor value);

  // Makes and registers a submodule. Its name may have one dot, as in "blocks.0".
  template <class Child, class... Arguments>
  std::shared_ptr<Child> add_module(const std::string& name, Arguments&&... arguments) {
    auto child = std::make_shared<Child>(std::forward<Arguments>(arguments)...);
    register_nested(name, child);
    return child;
  }

 private:
  void register_nested(const std::string& name, const std::shared_ptr<torch::nn::Module>& child);

  std::map<std::string, Start> starts_;
};

// In these, `prefix` is the module's own name in the network, such as "encoder", or empty for the network itself.

NamedTensors all_tensors(const torch::nn::Module& module, const std::string& prefix = "");
NamedTensors stored_tensors(const torch::nn::Module& module, const std::string& prefix = "");  // without constants
bool is_constant(const std::string& name);

// A tensor's values depend on the seed and its name alone, so an ablation starts all that it keeps alike.
void initialize_weights(const torch::nn::Module& module, const std::string& prefix, uint64_t seed);

// Takes every stored tensor from `tensors`, without copying. `place` names their file in errors.
void load_weights(const torch::nn::Module& module, const std::string& prefix, const NamedTensors& tensors,
                  const std::string& place);

}  // namespace miva
