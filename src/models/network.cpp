#include "models/network.h"

#include <regex>

#include "base/random.h"
#include "models/inputs/player_evidence.h"
#include "models/torch_modes.h"

namespace miva {
namespace {

// PyTorch's own modules draw their weights from its default generator.
template <class Make>
auto seeded(uint64_t seed, const char* name, const Make& make) {
  const auto generator = seeded_default_generator(Random{seed, fingerprint(name)}.next());
  return make();
}

template <class Kind>
std::shared_ptr<Kind> make_module(const ModuleChoice& choice, const ModelSpec& spec, uint64_t seed) {
  return seeded(seed, Kind::kSection, [&] { return find_module<Kind>(choice.name, "the model").make(spec, choice); });
}

template <class Make>
Reading each_tensor(const Make& make) {
  return {make(&Reading::vectors), make(&Reading::seats), make(&Reading::tags)};
}

}  // namespace

Reading Reading::to(at::Device device) const {
  return each_tensor(
      [&](auto part) { return (this->*part).defined() ? (this->*part).to(device).contiguous() : at::Tensor(); });
}

Reading Reading::slice(size_t begin, size_t end) const {
  return each_tensor([&](auto part) {
    return (this->*part).defined() ? (this->*part).slice(0, static_cast<int64_t>(begin), static_cast<int64_t>(end))
                                   : at::Tensor();
  });
}

Reading Reading::join(const std::vector<Reading>& parts) {
  return each_tensor([&](auto part) {
    std::vector<at::Tensor> tensors;
    std::ranges::transform(parts, std::back_inserter(tensors), part);
    return !tensors.empty() && tensors.front().defined() ? at::cat(tensors) : at::Tensor();
  });
}

Network::Network(const ModelSpec& spec, uint64_t seed) : fused_names_(spec.fused_modalities()) {
  const bool linear = spec.options.linear;
  const int width = linear ? LinearHeads::outputs(spec.schema) : spec.options.width;
  for (const Modality& modality : spec.modalities) {
    if (modality.width > 0)
      embeddings_.push_back(add_module<ModalityEmbedding>("modalities." + modality.name, modality, width, linear));
  }
  if (linear) {
    linear_ = add_module<LinearHeads>("linear", spec);
  } else {
    encoder_ = register_module(kEncoder, seeded(seed, kEncoder, [&] { return make_encoder(spec.encoder); }));
    if (spec.claims == ClaimSource::kTagger) tagger_ = add_module<Tagger>(kTagger, spec);
    text_norm_ = add_module<LayerNorm>("text_norm", spec.encoder.width);
    text_ = add_module<Linear>("text", spec.encoder.width, width);
    fusion_ = register_module(Fusion::kSection, make_module<Fusion>(spec.fusion, spec, seed));
    history_ = register_module(History::kSection, make_module<History>(spec.history, spec, seed));
    heads_ = add_module<Heads>("heads", spec);
    if (spec.has_fitted_lie_head()) fitted_ = add_module<FittedLieHead>("fitted", spec);
  }
  if (!spec.player_features.empty()) {
    players_ = add_module<Linear>("players", PlayerEvidence::row_width(spec),
                                  static_cast<int>(spec.schema.teams.size()), /*bias=*/true, /*gain=*/0);
  }

  for (const auto& parameter : named_parameters()) {
    const bool is_solved_for = parameter.key().starts_with("players.") || (fitted_ && is_of_lie_head(parameter.key()));
    if (parameter->requires_grad() && !is_solved_for) learnable_[parameter.key()] = parameter.value();
    parameter->set_requires_grad(false);
  }
  eval();
}

Reading Network::read(const TextInputs& inputs, at::Tensor& memory, const Pass& pass) const {
  if (inputs.vectors.defined() || !encoder_) return {inputs.vectors, inputs.seats};
  const at::Tensor tokens = encoder_->forward(inputs.tokens, pass).flatten(0, 1);
  return {mean_by_line(tokens, inputs), inputs.seats,
          inputs.context.visible.defined() ? tagger_->forward(tokens, inputs, memory, pass) : at::Tensor()};
}

Outputs Network::judge(const Reading& reading, const JudgeInputs& inputs, Memory& memory, const Pass& pass) const {
  Outputs outputs = linear_ ? judge_linearly(reading, inputs) : judge_lines(reading, inputs, memory, pass);
  outputs.tags = reading.tags;
  return outputs;
}

Outputs Network::judge_linearly(const Reading& reading, const JudgeInputs& inputs) const {
  std::vector<at::Tensor> shares;
  shares.reserve(embeddings_.size());
  for (const auto& embedding : embeddings_)
    shares.push_back(
        embedding->forward(inputs.modalities.at(embedding->modality().name), reading.seats, {}).embedded.values);
  return linear_->forward(inputs.phrases, shares, reading.seats);
}

Outputs Network::judge_lines(const Reading& reading, const JudgeInputs& inputs, Memory& memory,
                             const Pass& pass) const {
  const at::Tensor text = text_->forward(ops::dropout(text_norm_->forward(reading.vectors), pass.dropout, pass));

  std::map<std::string, Embedded> by_name;
  std::vector<at::Tensor> lie_terms;
  for (const auto& embedding : embeddings_) {
    const Modality& modality = embedding->modality();
    const auto [embedded, terms] = embedding->forward(inputs.modalities.at(modality.name), reading.seats, pass);
    lie_terms.insert(lie_terms.end(), terms.begin(), terms.end());
    if (modality.part_of.empty()) {
      by_name[modality.name] = embedded;
    } else {
      at::Tensor& whole = by_name.at(modality.part_of).values;
      whole = whole + embedded.values;
    }
  }
  std::vector<Embedded> modalities;
  modalities.reserve(fused_names_.size());
  for (const std::string& name : fused_names_) modalities.push_back(by_name.at(name));

  const at::Tensor fused = fusion_->forward(text, modalities, pass);
  const at::Tensor lines = history_->forward(fused, inputs.history, memory.history, pass);
  FittedLieHead::Result fitted;
  if (fitted_) fitted = fitted_->forward(line_features(reading, inputs), inputs, memory.fitted);
  lie_terms.insert(lie_terms.end(), fitted.terms.begin(), fitted.terms.end());
  Outputs outputs = heads_->forward(lines, inputs.phrases, lie_terms);
  if (fitted_) outputs.phrase_terms = outputs.phrase_terms + fitted.phrase_terms;
  outputs.fused = fused;
  outputs.history = lines;
  return outputs;
}

std::vector<at::Tensor> Network::line_features(const Reading& reading, const JudgeInputs& inputs) const {
  std::vector<at::Tensor> features;
  features.reserve(embeddings_.size() + 1);
  for (const auto& embedding : embeddings_)
    features.push_back(embedding->features(inputs.modalities.at(embedding->modality().name)));
  // Or the lie loss would teach the encoder after all.
  features.push_back(reading.vectors.detach());
  return features;
}

Memory Network::empty_memory() const {
  return {history_ ? history_->empty_memory() : at::Tensor(), fitted_ ? fitted_->empty_memory() : at::Tensor()};
}

at::Tensor Network::player_weights() const {
  return at::cat({players_->weight(), players_->bias().unsqueeze(1)}, 1) * kLinearRateScale;
}

void Network::set_player_weights(const at::Tensor& weights) const {
  players_->weight().copy_(weights.slice(1, 0, -1) / kLinearRateScale);
  players_->bias().copy_(weights.select(1, -1) / kLinearRateScale);
}

bool is_of_lie_head(const std::string& name) {
  static const std::regex pattern(R"((fitted\.|heads\.lie|modalities\.\w+\.lie).*)");
  return std::regex_match(name, pattern);
}

Outputs Network::forward(const Inputs& inputs, const Pass& pass) const {
  Memory memory = empty_memory();
  at::Tensor reading_memory = empty_reading_memory();
  return judge(read(inputs.text, reading_memory, pass), inputs.judge, memory, pass);
}

std::vector<std::string> Network::lie_term_names() const {
  std::vector<std::string> names = {"words"};
  for (const auto& embedding : embeddings_) std::ranges::move(embedding->lie_term_names(), std::back_inserter(names));
  if (fitted_) names.insert(names.end(), fitted_->term_names().begin(), fitted_->term_names().end());
  names.emplace_back("the rest");
  return names;
}

NamedTensors Network::feature_terms(const JudgeInputs& inputs) const {
  NamedTensors terms;
  for (size_t i = 0; i < embeddings_.size(); ++i) {
    const Modality& modality = embeddings_[i]->modality();
    if (!modality.is_quoted()) continue;
    const ModalityInput& input = inputs.modalities.at(modality.name);
    at::Tensor& own = terms[modality.name] = embeddings_[i]->feature_terms(input);
    if (!fitted_) continue;
    const at::Tensor fitted = embeddings_[i]->features(input) * fitted_->weights()[i + 1].select(1, 0);
    own = own + fitted.narrow(1, 0, own.size(1));
  }
  return terms;
}

at::Tensor Network::lie_weights_squared() const {
  at::Tensor sum = word_weights().square().sum();
  for (const auto& embedding : embeddings_) {
    for (const at::Tensor& weight : embedding->penalised_weights()) sum = sum + weight.square().sum();
  }
  return sum * (kLinearRateScale * kLinearRateScale);
}

void Network::move_to(at::Device device) {
  const c10::NoGradGuard no_gradients;
  if (device != this->device()) to(device);
}

}  // namespace miva
