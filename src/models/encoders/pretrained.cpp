#include "models/encoders/pretrained.h"

#include <array>

#include "base/text.h"
#include "hub/hub.h"
#include "models/model.h"
#include "models/tokenizers/hub_tokenizer.h"

namespace miva {
namespace {

// Whatever the family, these make a model compute something else.
void refuse_variants(const HubConfig& config) {
  for (const char* key : {"is_decoder", "is_causal"}) {
    if (config.value_or(key, false))
      refuse("{}: {} is true, so its tokens see only those before them; choose an encoder", config.place, key);
  }
  if (config.value_or("auto_map", Json()).contains("AutoModel"))
    refuse("{}: auto_map is set, so the model needs code of its own; choose another", config.place);
  if (!config.value_or("quantization_config", Json()).is_null())
    refuse("{}: quantization_config is set; choose the model that it was made from", config.place);
}

EncoderShape read_shape(const std::string& model) {
  const fs::path path = model_file(model, "config.json");
  const HubConfig config{read_json(path), path.string()};
  const auto type = member_as<std::string>(config.json, "model_type", config.place);
  std::vector<std::string> known;
  for (const auto& [name, family] : encoder_families()) {
    known.insert(known.end(), family.model_types.begin(), family.model_types.end());
    if (std::ranges::count(family.model_types, type) == 0) continue;
    refuse_variants(config);
    EncoderShape shape = family.read_shape(config);
    shape.family = name;
    Fields::read_all(Fields::write_all(shape), config.place, shape);  // for its limits
    return shape;
  }
  refuse("{} is not supported: its model_type is {}; set encoder.name to a model of the type {}", model, quote(type),
         one_of(known));
}

// Seats start as first names, which the encoder already knows to be people.
at::Tensor seat_embeddings(const at::Tensor& words, const Tokenizer& tokenizer) {
  constexpr std::array<const char*, kSeats> kNames = {" Alex", " Sam", " Chris", " Jordan", " Kim", " Lee",
                                                      " Ben",  " Tom", " Anna",  " Max",    " Joe", " Maria"};
  std::vector<at::Tensor> seats;
  seats.reserve(kSeats);
  for (const char* name : kNames)
    seats.push_back(words.index_select(0, at::tensor(tokenizer.encode_after_word(name))).mean(0));
  return at::stack(seats);
}

}  // namespace

bool is_miva_model(const fs::path& path) {
  return fs::is_regular_file(path) || fs::exists(path / "provenance.json") || fs::exists(path / "model.json");
}

Pretrained load_pretrained(const std::string& model) {
  if (const fs::path path = model; is_miva_model(path)) {
    const auto run = load_model(path);
    if (run->spec.options.linear)
      refuse("{} is a linear model, which has no encoder; set encoder.name to another", model);
    return {run->spec.encoder, run->tokenizer, stored_tensors(*run->network),
            fs::is_directory(path) ? path / "weights.safetensors" : path};
  }
  Pretrained pretrained{.shape = read_shape(model)};
  pretrained.tokenizer = load_hub_tokenizer(model, /*is_t5=*/pretrained.shape.family == "t5");
  pretrained.shape.tokenizer = pretrained.tokenizer->kind();

  HubWeights hub(model);
  pretrained.file = hub.file();
  NamedTensors weights = encoder_families().at(pretrained.shape.family).convert_weights(hub, pretrained.shape);
  const at::Tensor words = weights.at("words");
  if (pretrained.tokenizer->size() > words.size(0)) {
    refuse("the tokenizer of {} has {} tokens and {} embeds only {}; they belong to different models", model,
           pretrained.tokenizer->size(), hub.file().string(), words.size(0));
  }
  weights["seats"] = seat_embeddings(words, *pretrained.tokenizer);
  for (const auto& [name, tensor] : weights) pretrained.weights[fmt::format("{}.{}", kEncoder, name)] = tensor;
  return pretrained;
}

}  // namespace miva
