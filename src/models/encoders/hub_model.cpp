#include "models/encoders/hub_model.h"

#include "base/text.h"
#include "hub/hub.h"

namespace miva {

std::string HubConfig::activation(const std::string& key, const std::string& fallback) const {
  std::string name = value_or(key, fallback);
  if (name == "relu" || name == "gelu") return name;
  if (name == "gelu_new" || name == "gelu_pytorch_tanh") return "gelu_tanh";
  refuse("{}: {} is {}, which is not supported; choose a model with relu, gelu or gelu_new", place, key, quote(name));
}

HubWeights::HubWeights(std::string model) : model_(std::move(model)) {
  const auto found = find_model_file(model_, {"model.safetensors", "model.safetensors.index.json"});
  if (!found)
    refuse("{} has no model.safetensors; load it in transformers, and name the folder of its save_pretrained", model_);
  file_ = *found;
  if (file_.extension() == ".json") {
    shards_ = member_as<std::map<std::string, std::string>>(read_json(file_), "weight_map", file_);
    return;
  }
  tensors_ = read_safetensors(file_);
  for (const auto& [name, tensor] : tensors_) shards_[name] = file_.filename();
}

std::string HubWeights::stored_name(const std::string& name) const {
  // The first BERT models came from TensorFlow, with its names.
  const std::string old_name =
      replace_all(replace_all(name, "LayerNorm.weight", "LayerNorm.gamma"), "LayerNorm.bias", "LayerNorm.beta");
  for (const char* prefix : {"", "bert.", "roberta.", "model.", "transformer."}) {
    if (shards_.contains(prefix + name)) return prefix + name;
    if (shards_.contains(prefix + old_name)) return prefix + old_name;
  }
  return "";
}

at::Tensor HubWeights::operator[](const std::string& name) {
  const std::string stored = stored_name(name);
  if (!stored.empty() && !tensors_.contains(stored)) {
    const std::string& shard = shards_.at(stored);
    if (fs::path(shard).has_parent_path())
      refuse("{} names the shard {}, outside its folder; save the model again", file_.string(), quote(shard));
    tensors_.merge(read_safetensors(model_file(model_, shard)));
  }
  if (!tensors_.contains(stored))
    refuse("{} has no tensor {}; it does not belong with its config.json, so get both again", file_.string(), name);
  return tensors_.at(stored).to(at::kFloat);
}

}  // namespace miva
