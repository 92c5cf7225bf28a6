#include "train/new_model.h"

#include <algorithm>

#include "base/text.h"
#include "data/seating.h"
#include "models/encoders/pretrained.h"
#include "models/inputs/state_tracker.h"
#include "models/tokenizers/sentencepiece.h"
#include "train/feature_scales.h"
#include "train/inherit.h"

namespace miva {
namespace {

bool any_line(const std::vector<Game>& games, const std::function<bool(const Line&)>& has_it) {
  return std::ranges::any_of(games, [&](const Game& game) { return std::ranges::any_of(game.table.lines, has_it); });
}

// Those that the lines carry.
std::vector<Modality> carried_modalities(const std::vector<Game>& games, std::vector<Modality> modalities) {
  for (const Game& game : games) {
    for (const Line& line : game.table.lines) {
      for (const auto& [name, values] : line.modalities) {
        auto modality = std::ranges::find(modalities, name, &Modality::name);
        if (modality == modalities.end()) modality = modalities.insert(modality, {.name = name});
        modality->width = std::max(modality->width, static_cast<int>(values.size()));
      }
    }
  }
  std::erase_if(modalities, [](const Modality& modality) { return modality.width == 0; });
  return modalities;
}

ModelSpec new_spec(const Config& config, const Schema& schema, const std::vector<Game>& train,
                   const std::vector<Modality>& made) {
  const ModelConfig& options = config.model;
  if (options.track == Track::kOracle && schema.roles != werewolf_schema().roles)
    refuse("the oracle track knows only the night of One Night Ultimate Werewolf; set model.track to public");
  ModelSpec spec{.schema = schema,
                 .options = static_cast<const ModelOptions&>(options),
                 .fusion = config.fusion,
                 .history = options.history_layers == 0 ? ModuleChoice{kNoHistory} : config.history};
  if (options.state) {
    if (options.beliefs && !schema.roles.empty()) spec.priors = learn_priors(train, schema);
    spec.modalities.push_back(state_modality(schema, spec.priors.has_value(), options.track));
    if (any_line(train, [](const Line& line) { return line.seconds.has_value(); }))
      spec.modalities.push_back(clock_modality());
  }
  std::ranges::move(carried_modalities(train, made), std::back_inserter(spec.modalities));
  if (options.state && any_line(train, [](const Line& line) { return !line.numbers.empty(); }))
    spec.modalities.push_back(numbers_modality(schema));
  return spec;
}

// From the text between the names, so that no name enters the vocabulary.
std::shared_ptr<const Tokenizer> learn_vocabulary(const std::vector<Game>& games, const Schema& schema, int pieces) {
  std::vector<std::string> texts;
  for (const Game& game : games) {
    Seating seating(roster_of(game.table), schema);
    for (const Line& line : game.table.lines) {
      for (Segment& segment : seating.add(line).segments) {
        if (!segment.seat) texts.push_back(std::move(segment.text));
      }
    }
  }
  return train_sentencepiece(texts, pieces);
}

NewModel with_new_encoder(const Config& config, ModelSpec spec, const std::vector<Game>& train) {
  const EncoderOptions& encoder = config.encoder;
  const auto tokenizer = learn_vocabulary(train, spec.schema, encoder.vocabulary);
  spec.encoder = {.vocabulary = tokenizer->size(),
                  .width = encoder.width,
                  .layers = encoder.layers,
                  .heads = encoder.heads,
                  .head_width = encoder.width / encoder.heads,
                  .inner_width = 2 * encoder.width};
  return {std::make_shared<Model>(std::move(spec), tokenizer, config.seed)};
}

NewModel with_pretrained_encoder(const Config& config, ModelSpec spec) {
  const Pretrained pretrained = load_pretrained(config.encoder.name);
  spec.encoder = pretrained.shape;
  const StoredWeights weights{pretrained.weights, pretrained.file};
  return {std::make_shared<Model>(std::move(spec), pretrained.tokenizer, config.seed, weights), pretrained.file};
}

void refuse_long_texts(const Model& model) {
  constexpr int kFrameTokens = 5;  // one opens a text, and the line and its context each have a seat and a closing one
  const int needed = model.spec.options.line_tokens + model.spec.options.context_tokens + kFrameTokens;
  const auto longest = model.network->encoder().longest_text();
  if (longest && needed > *longest)
    refuse("the encoder has {} positions and this config needs {}; lower model.line_tokens", *longest, needed);
}

void set_scales(const std::vector<Game>& games, Model& model) {
  for (const auto& embedding : model.network->embeddings()) {
    const Modality& modality = embedding->modality();
    if (!modality.standardised) continue;
    const bool is_numbers = modality.name == kNumbers;
    const auto values_of = [&](const Line& line) {
      if (is_numbers) return line.numbers;
      const std::vector<float> values = line.modality(modality.name).read();
      return std::vector<double>(values.begin(), values.end());
    };
    std::vector<double> means;
    std::vector<double> deviations;
    for (const auto& [mean, deviation] : measure_scales(games, modality.width, values_of)) {
      means.push_back(mean);
      deviations.push_back(deviation);
    }
    if (is_numbers) {
      model.spec.number_centres = means;
      std::ranges::fill(means, 0);
    }
    embedding->set_scales(means, deviations);
  }
}

}  // namespace

NewModel new_model(const Config& config, const Schema& schema, const std::vector<Game>& train,
                   const std::vector<Modality>& made, const std::optional<fs::path>& init) {
  const ModelSpec spec = new_spec(config, schema, train, made);
  NewModel result;
  if (init) {
    result = {inherit_model(*init, spec, train, config), *init};
  } else if (config.encoder.name.empty()) {
    result = with_new_encoder(config, spec, train);
  } else {
    result = with_pretrained_encoder(config, spec);
  }
  refuse_long_texts(*result.model);
  set_scales(train, *result.model);
  return result;
}

}  // namespace miva
