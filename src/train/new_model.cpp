#include "train/new_model.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros.h>

#include "data/seating.h"
#include "models/pretrained.h"

namespace miva {
namespace {

Modalities find_modalities(const std::vector<Game>& games) {
  Modalities modalities;
  for (const Game& game : games) {
    for (const Line& line : game.table.lines) {
      modalities.clock = modalities.clock || line.seconds;
      modalities.face_width = std::max(modalities.face_width, static_cast<int>(line.face.size()));
      modalities.body_width = std::max(modalities.body_width, static_cast<int>(line.body.size()));
    }
  }
  return modalities;
}

// From the text between the names, so that no name enters the vocabulary.
Tokenizer learn_vocabulary(const std::vector<Game>& games, const Schema& schema, int pieces) {
  std::vector<std::string> texts;
  for (const Game& game : games) {
    Seating seating(game.table.roster, schema);
    for (const Line& line : game.table.lines) {
      for (Segment& segment : seating.add(line).segments) {
        if (!segment.seat) texts.push_back(std::move(segment.text));
      }
    }
  }
  return Tokenizer::train(texts, pieces);
}

void measure_features(const std::vector<Game>& games, std::vector<float> Line::* features, const std::string& name,
                      Model& model) {
  const NamedTensors tensors = model.parameters.named();
  if (!tensors.contains(name + ".mean")) return;
  const at::Tensor& mean = tensors.at(name + ".mean");
  at::Tensor sum = at::zeros(mean.sizes(), at::kDouble);
  at::Tensor squares = sum.clone();
  at::Tensor count = sum + 1e-9;
  for (const Game& game : games) {
    for (const Line& line : game.table.lines) {
      if (std::ssize(line.*features) != mean.size(0)) continue;
      const at::Tensor values = at::tensor(line.*features).to(at::kDouble);
      sum += values.nan_to_num(0);
      squares += values.nan_to_num(0).square();
      count += values.isnan().logical_not();
    }
  }
  const at::Tensor deviation = (squares / count - (sum / count).square()).clamp_min(0).sqrt();
  mean.copy_(sum / count);
  tensors.at(name + ".deviation").copy_(at::where(deviation > 1e-6, deviation, 1));
}

void freeze_encoder(const Config& config, Model& model) {
  const bool frozen = config.train.encoder_learning_rate == 0;
  if (frozen) model.parameters.freeze("encoder.");
  // Most of a large vocabulary never occurs in training, and would drift away from the part that does.
  if (!config.encoder.name.empty()) model.parameters.freeze("encoder.words");
  if (config.encoder.frozen_layers == 0) return;
  // With all below them frozen too, no gradient has to pass through these layers.
  model.parameters.freeze("encoder.words");
  model.parameters.freeze("encoder.seats");
  if (model.spec.encoder.family == "bert") model.parameters.freeze("encoder.norm");
  for (int layer = 0; layer < config.encoder.frozen_layers; ++layer)
    model.parameters.freeze(fmt::format("encoder.blocks.{}.", layer));
}

}  // namespace

NewModel new_model(const Config& config, const Schema& schema, const std::vector<Game>& train) {
  const EncoderOptions& encoder = config.encoder;
  ModelSpec spec{.schema = schema, .options = config.model, .modalities = find_modalities(train)};
  if (config.model.state && config.model.beliefs) spec.habits = learn_habits(train, schema);
  NewModel made;
  if (encoder.name.empty()) {
    const Tokenizer tokenizer = learn_vocabulary(train, schema, encoder.vocabulary);
    spec.encoder = {.vocabulary = tokenizer.size(),
                    .width = encoder.width,
                    .layers = encoder.layers,
                    .heads = encoder.heads,
                    .head_width = encoder.width / encoder.heads,
                    .inner_width = 2 * encoder.width};
    made.model = std::make_shared<Model>(spec, tokenizer);
    made.model->parameters.initialize("encoder.", config.seed);
  } else {
    const Pretrained pretrained = load_pretrained(encoder.name);
    spec.encoder = pretrained.shape;
    const int longest = spec.encoder.first_position + config.model.line_tokens + config.model.context_tokens + 5;
    if (spec.encoder.family == "bert" && longest > spec.encoder.positions) {
      refuse("{} has {} positions and this config needs {}; lower model.line_tokens", encoder.name,
             spec.encoder.positions, longest);
    }
    made = {std::make_shared<Model>(spec, pretrained.tokenizer), pretrained.file};
    made.model->parameters.load("encoder.", pretrained.weights, pretrained.file.string());
  }
  made.model->parameters.initialize("fusion.", config.seed);
  measure_features(train, &Line::face, "fusion.face", *made.model);
  measure_features(train, &Line::body, "fusion.body", *made.model);
  freeze_encoder(config, *made.model);
  if (config.caches_line_vectors()) {
    made.model->line_vectors = std::make_unique<LineVectors>(made.model->network, made.model->parameters);
  }
  return made;
}

}  // namespace miva
