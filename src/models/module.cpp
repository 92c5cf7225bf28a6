#include "models/module.h"

#include <ATen/CPUGeneratorImpl.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"

namespace miva {
namespace {

// LibTorch's C++ has no buffers that are not stored, so their names mark ours.
constexpr const char* kConstantSuffix = "_constant";

std::string full_tensor_name(const std::string& prefix, const std::string& name) {
  return prefix.empty() ? name : prefix + "." + name;
}

}  // namespace

at::Tensor Module::add_parameter(const std::string& name, at::IntArrayRef shape, Start start) {
  starts_[name] = start;
  return register_parameter(name, at::empty(shape, at::kFloat));
}

at::Tensor Module::add_buffer(const std::string& name, at::IntArrayRef shape, Start start) {
  starts_[name] = start;
  return register_buffer(name, at::empty(shape, at::kFloat));
}

at::Tensor Module::add_constant(const std::string& name, at::Tensor value) {
  return register_buffer(name + kConstantSuffix, std::move(value));
}

void Module::register_nested(const std::string& name, const std::shared_ptr<torch::nn::Module>& child) {
  const size_t dot = name.find('.');
  if (dot == std::string::npos) {
    register_module(name, child);
    return;
  }
  const std::string group = name.substr(0, dot);
  if (!named_children().contains(group)) register_module(group, std::make_shared<torch::nn::Module>());
  named_children()[group]->register_module(name.substr(dot + 1), child);
}

NamedTensors all_tensors(const torch::nn::Module& module, const std::string& prefix) {
  NamedTensors tensors;
  for (const auto& named : {module.named_parameters(), module.named_buffers()}) {
    for (const auto& tensor : named) tensors[full_tensor_name(prefix, tensor.key())] = tensor.value();
  }
  return tensors;
}

bool is_constant(const std::string& name) { return name.ends_with(kConstantSuffix); }

NamedTensors stored_tensors(const torch::nn::Module& module, const std::string& prefix) {
  NamedTensors tensors = all_tensors(module, prefix);
  std::erase_if(tensors, [](const auto& tensor) { return is_constant(tensor.first); });
  return tensors;
}

void initialize_weights(const torch::nn::Module& module, const std::string& prefix, uint64_t seed) {
  const c10::NoGradGuard no_gradients;
  const NamedTensors tensors = stored_tensors(module, prefix);
  const auto draw = [&](const torch::nn::Module& owner, const std::string& owner_name) {
    const auto* const ours = owner.as<Module>();
    if (ours == nullptr) return;  // PyTorch's own modules start themselves
    for (const auto& [own_name, start] : ours->starts()) {
      const std::string name = full_tensor_name(owner_name, own_name);
      const at::Generator random = at::detail::createCPUGenerator(Random{seed, fingerprint(name)}.next());
      tensors.at(name).normal_(start.mean, start.deviation, random);
    }
  };
  draw(module, prefix);
  for (const auto& child : module.named_modules(prefix, /*include_self=*/false)) draw(*child.value(), child.key());
}

void load_weights(const torch::nn::Module& module, const std::string& prefix, const NamedTensors& tensors,
                  const std::string& place) {
  for (const auto& [name, value] : stored_tensors(module, prefix)) {
    const auto found = tensors.find(name);
    if (found == tensors.end())
      refuse("{} has no tensor {}; it belongs to another model, so get it again", place, name);
    if (found->second.sizes() != value.sizes()) {
      refuse("{}: {} has the shape {} where the model's description gives {}; the two files do not belong together",
             place, name, found->second.sizes().vec(), value.sizes().vec());
    }
    value.set_data(found->second.to(value.scalar_type()));
  }
}

}  // namespace miva
