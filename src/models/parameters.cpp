#include "models/parameters.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/empty.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"

namespace miva {

at::Tensor Parameters::add(std::string name, at::IntArrayRef shape, Start start, bool learned) {
  parameters_.push_back({std::move(name), at::empty(shape, at::kFloat), start, learned});
  return parameters_.back().value;
}

at::Tensor Parameters::add_constant(const std::string& name, at::Tensor value) {
  return constants_[name] = std::move(value);
}

void Parameters::initialize(std::string_view prefix, uint64_t seed) {
  for (const auto& [name, value, start, learned] : parameters_) {
    if (!name.starts_with(prefix)) continue;
    // Keyed by name, so that an ablation starts every part that it keeps from the same values.
    value.normal_(start.mean, start.deviation, at::detail::createCPUGenerator(Random{seed, fingerprint(name)}.next()));
  }
}

void Parameters::load(std::string_view prefix, const NamedTensors& tensors, const std::string& place) {
  for (const auto& [name, value, start, learned] : parameters_) {
    if (!name.starts_with(prefix)) continue;
    const auto found = tensors.find(name);
    if (found == tensors.end())
      refuse("{} has no tensor {}; it belongs to another model, so get it again", place, name);
    if (found->second.sizes() != value.sizes()) {
      refuse("{}: {} has the shape {} where the model's description gives {}; the two files do not belong together",
             place, name, found->second.sizes().vec(), value.sizes().vec());
    }
    value.set_data(found->second.to(at::kFloat));
  }
}

void Parameters::freeze(std::string_view prefix) {
  for (Parameter& parameter : parameters_) {
    if (parameter.name.starts_with(prefix)) parameter.learned = false;
  }
}

std::vector<Parameter> Parameters::start_learning() {
  std::vector<Parameter> learned;
  for (const Parameter& parameter : parameters_) {
    if (!parameter.learned) continue;
    parameter.value.set_data(parameter.value.detach().clone());
    parameter.value.set_requires_grad(true);
    learned.push_back(parameter);
  }
  return learned;
}

void Parameters::move_to(at::Device device) {
  if (device == this->device()) return;
  for (const Parameter& parameter : parameters_) parameter.value.set_data(parameter.value.to(device));
  for (const auto& [name, value] : constants_) value.set_data(value.to(device));
}

NamedTensors Parameters::named() const {
  NamedTensors tensors;
  for (const Parameter& parameter : parameters_) tensors[parameter.name] = parameter.value;
  return tensors;
}

}  // namespace miva
