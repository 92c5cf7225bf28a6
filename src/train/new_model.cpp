#include "train/new_model.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros.h>

#include <functional>

#include "data/seating.h"
#include "models/encoders/pretrained.h"
#include "train/feature_scales.h"
#include "train/inherit.h"

namespace miva {
namespace {

Modalities find_modalities(const std::vector<Game>& games) {
  Modalities modalities;
  for (const Game& game : games) {
    for (const Line& line : game.table.lines) {
      modalities.clock = modalities.clock || line.seconds;
      modalities.face_width = std::max(modalities.face_width, static_cast<int>(line.face.size()));
      modalities.body_width = std::max(modalities.body_width, static_cast<int>(line.body.size()));
      modalities.numbers_width = std::max(modalities.numbers_width, static_cast<int>(line.numbers.size()));
    }
  }
  return modalities;
}

// From the text between the names, so that no name enters the vocabulary.
Tokenizer learn_vocabulary(const std::vector<Game>& games, const Schema& schema, int pieces) {
  std::vector<std::string> texts;
  for (const Game& game : games) {
    Seating seating(roster_of(game.table), schema);
    for (const Line& line : game.table.lines) {
      for (Segment& segment : seating.add(line).segments) {
        if (!segment.seat) texts.push_back(std::move(segment.text));
      }
    }
  }
  return Tokenizer::train(texts, pieces);
}

void set_scales(const std::vector<Game>& games, Model& model) {
  const NamedTensors tensors = model.parameters.named();
  const auto set = [&](const std::string& name, const std::vector<FeatureScale>& scales) {
    for (int64_t i = 0; const auto& [mean, deviation] : scales) {
      tensors.at(name + ".mean")[i].fill_(mean);
      tensors.at(name + ".deviation")[i++].fill_(deviation);
    }
  };
  const Modalities& modalities = model.spec.modalities;
  const auto doubles = [](const FeatureValues& features) {
    const std::vector<float> values = features.read();
    return std::vector<double>(values.begin(), values.end());
  };
  set("fusion.face",
      measure_scales(games, modalities.face_width, [&](const Line& line) { return doubles(line.face); }));
  set("fusion.body",
      measure_scales(games, modalities.body_width, [&](const Line& line) { return doubles(line.body); }));
  std::vector<FeatureScale> numbers = measure_scales(games, modalities.numbers_width, &Line::numbers);
  for (FeatureScale& scale : numbers) model.spec.number_centres.push_back(std::exchange(scale.mean, 0));
  set("fusion.numbers", numbers);
}

ModelSpec new_spec(const Config& config, const Schema& schema, const std::vector<Game>& train) {
  if (config.model.track == Track::kOracle && schema.roles != werewolf_schema().roles) {
    refuse("the oracle track knows only the night of One Night Ultimate Werewolf; set model.track to public");
  }
  ModelSpec spec{.schema = schema, .options = config.model, .modalities = find_modalities(train)};
  if (!config.model.state) spec.modalities.numbers_width = 0;
  if (config.model.state && config.model.beliefs && !schema.roles.empty()) spec.priors = learn_priors(train, schema);
  return spec;
}

NewModel with_new_encoder(const Config& config, ModelSpec spec, const std::vector<Game>& train) {
  const EncoderOptions& encoder = config.encoder;
  const Tokenizer tokenizer = learn_vocabulary(train, spec.schema, encoder.vocabulary);
  spec.encoder = {.vocabulary = tokenizer.size(),
                  .width = encoder.width,
                  .layers = encoder.layers,
                  .heads = encoder.heads,
                  .head_width = encoder.width / encoder.heads,
                  .inner_width = 2 * encoder.width};
  const auto model = std::make_shared<Model>(std::move(spec), tokenizer);
  model->parameters.initialize("", config.seed);
  return {model};
}

NewModel with_pretrained_encoder(const Config& config, ModelSpec spec) {
  const Pretrained pretrained = load_pretrained(config.encoder.name);
  spec.encoder = pretrained.shape;
  const auto model = std::make_shared<Model>(std::move(spec), pretrained.tokenizer);
  model->parameters.load("encoder.", pretrained.weights, pretrained.file.string());
  model->parameters.initialize("fusion.", config.seed);
  return {model, pretrained.file};
}

}  // namespace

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

NewModel new_model(const Config& config, const Schema& schema, const std::vector<Game>& train,
                   const std::optional<VideoSettings>& video, const std::optional<fs::path>& init) {
  ModelSpec spec = new_spec(config, schema, train);
  spec.video = video;
  NewModel made;
  if (init) {
    made = {inherit_model(*init, std::move(spec), train, config.seed), *init};
  } else {
    made = config.encoder.name.empty() ? with_new_encoder(config, spec, train) : with_pretrained_encoder(config, spec);
  }
  const EncoderShape& encoder = made.model->spec.encoder;
  const int longest = encoder.first_position + config.model.line_tokens + config.model.context_tokens + 5;
  if (encoder.family == "bert" && longest > encoder.positions) {
    refuse("the encoder has {} positions and this config needs {}; lower model.line_tokens", encoder.positions,
           longest);
  }
  set_scales(train, *made.model);
  return made;
}

}  // namespace miva
