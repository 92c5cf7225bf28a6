#include "train/freezing.h"

#include <cmath>

namespace miva {
namespace {

// Nothing for a parameter that is frozen. `name` is within the encoder.
std::optional<double> encoder_rate(const std::string& name, const at::Tensor& value, const Config& config,
                                   const Model& model) {
  if (config.train.encoder_learning_rate == 0) return std::nullopt;
  const TextEncoder& encoder = model.network->encoder();
  // Most of a large vocabulary never occurs in training, and would drift away from the part that does.
  if (!config.encoder.name.empty() && value.is_same(encoder.words())) return std::nullopt;
  // The embeddings are frozen with the lowest layers, so that no gradient has to pass through those.
  const int layer = encoder.layer_of(name);
  if (config.encoder.frozen_layers > 0 && layer <= config.encoder.frozen_layers) return std::nullopt;
  const int layers_above = std::max(0, model.spec.encoder.layers - layer);
  return config.train.encoder_learning_rate * std::pow(config.train.layer_decay, layers_above);
}

}  // namespace

std::vector<Parameter> start_learning(const Config& config, const Model& model) {
  const auto in_encoder = model.network->encoder().named_parameters();
  std::map<const c10::TensorImpl*, std::string> encoder_names;
  for (const auto& parameter : in_encoder) encoder_names[parameter->unsafeGetTensorImpl()] = parameter.key();

  std::vector<Parameter> learned;
  for (const auto& [name, value] : model.network->learnable()) {
    const auto own_name = encoder_names.find(value.unsafeGetTensorImpl());
    const std::optional<double> rate = own_name == encoder_names.end()
                                           ? config.train.learning_rate
                                           : encoder_rate(own_name->second, value, config, model);
    if (!rate) continue;
    value.set_requires_grad(true);
    learned.push_back({name, value, *rate});
  }
  return learned;
}

}  // namespace miva
