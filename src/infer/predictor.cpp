#include "infer/predictor.h"

#include <c10/core/GradMode.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/context.h"
#include "base/error.h"
#include "base/text.h"
#include "data/timestamps.h"
#include "models/explanation.h"
#include "models/inputs.h"
#include "models/model.h"

namespace miva {
namespace {

std::vector<double> row(const at::Tensor& matrix, int64_t index) {
  const float* start = matrix.const_data_ptr<float>() + (index * matrix.size(1));
  return {start, start + matrix.size(1)};
}

// The lie head is a sum, so this is an exact account of it and no guess.
std::string explain_parts(const std::vector<std::string>& names, const std::vector<double>& parts) {
  std::vector<std::string> terms;
  terms.reserve(names.size());
  for (size_t i = 0; i < names.size(); ++i) terms.push_back(fmt::format("{} {:+.2f}", names[i], parts[i]));
  return fmt::format("towards a lie: {}", fmt::join(terms, ", "));
}

std::shared_ptr<const Model> open_model(const fs::path& run, bool cache_vectors, Device device) {
  std::shared_ptr<Model> model = load_model(run);
  model->parameters.move_to(device.torch());
  if (cache_vectors) model->line_vectors = std::make_unique<LineVectors>(*model);
  if (!device.gpu) model->network.encoder().keep_only_for_prediction();
  return model;
}

}  // namespace

Predictor::Predictor(const fs::path& run, bool cache_vectors, Device device)
    : model_(open_model(run, cache_vectors, device)) {}

const ModelSpec& Predictor::spec() const { return model_->spec; }

std::vector<Verdict> Predictor::predict(const Table& table) const {
  return LiveGame(*this, roster_for(table, spec())).add(table.lines);
}

std::vector<Verdict> Predictor::predict(const Game& game) const {
  stop_if_asked();
  refuse_illegible(game, spec().schema, model_->tokenizer);
  if (spec().options.track != Track::kOracle) return predict(game.table);
  return LiveGame(*this, game.table.roster, Oracle(game)).add(game.table.lines);
}

std::vector<Verdict> Predictor::predict(const std::vector<Game>& games) const {
  std::vector<Verdict> verdicts;
  for (const Game& game : games) std::ranges::move(predict(game), std::back_inserter(verdicts));
  return verdicts;
}

struct LiveGame::Memory {
  at::Tensor keys_values;
};

LiveGame::LiveGame(const Predictor& predictor, const Roster& roster, std::optional<Oracle> oracle)
    : model_(predictor.model_),
      listener_(roster, model_->spec.schema, model_->tokenizer, model_->spec.priors),
      oracle_(std::move(oracle)),
      memory_(std::make_unique<Memory>(model_->network.empty_memory())) {
  if (oracle_.has_value() != (model_->spec.options.track == Track::kOracle)) {
    refuse("an oracle model must be given the dealt cards, and a public model must not; this one is {}",
           track_name(model_->spec.options.track));
  }
}

LiveGame::~LiveGame() = default;

// Gives the facts that the model is told of the line.
std::string LiveGame::hear(const Line& line) {
  recent_.push_back(listener_.hear(line));
  std::vector<std::string> facts;
  if (model_->spec.options.state) facts = explain_state(listener_);
  if (oracle_) {
    oracle_->add_features(listener_.ledger(), listener_.seating(), recent_.back().state);
    facts.insert(facts.begin(), oracle_->explain(listener_.ledger(), listener_.seating()));
  }
  facts.emplace_back();
  return fmt::format("{}", fmt::join(facts, "; "));
}

std::vector<Verdict> LiveGame::add(std::span<const Line> lines) {
  constexpr size_t kLinesAtOnce = 32;  // so that memory does not grow with the game
  const c10::NoGradGuard no_gradients;
  const std::vector<std::string> part_names = lie_part_names(model_->spec);
  std::vector<Verdict> verdicts;
  while (!lines.empty()) {
    if (!verdicts.empty()) stop_if_asked();
    const int64_t forgotten = std::max<int64_t>(0, std::ssize(recent_) - model_->spec.options.window);
    recent_.erase(recent_.begin(), recent_.begin() + forgotten);
    const size_t begin = recent_.size();
    const size_t count = std::min(lines.size(), kLinesAtOnce);
    std::vector<std::string> facts;
    for (const Line& line : lines.first(count)) facts.push_back(hear(line));
    lines = lines.subspan(count);

    const Passage passage{.game = recent_, .begin = begin, .end = recent_.size(), .continues = true};
    const at::Device device = model_->parameters.device();
    const Inputs inputs = moved_to(make_inputs({&passage, 1}, *model_, /*one_row=*/device.is_cpu()), device);
    const Outputs outputs = model_->network.step(inputs, memory_->keys_values);
    const at::Tensor veracity = outputs.veracity.exp().cpu().contiguous();
    const at::Tensor strategies = outputs.strategies.sigmoid().cpu().contiguous();
    const at::Tensor lie_parts = outputs.lie_parts.cpu();
    for (int64_t i = 0; i < veracity.size(0); ++i) {
      verdicts.push_back(
          {row(veracity, i), row(strategies, i), facts[i] + explain_parts(part_names, row(lie_parts, i))});
    }
  }
  return verdicts;
}

Verdict LiveGame::add_unchecked(Line line, const std::map<std::string, double>& numbers, const std::string& place) {
  const ModelSpec& spec = model_->spec;
  line.speaker = trim(decode_text(line.speaker, "the speaker of " + place));
  line.text = trim(decode_text(line.text, "the text of " + place));
  if (line.speaker.empty()) refuse("{}: the speaker is missing; name who says the line", place);
  line.seconds = parse_timestamp(line.timestamp, place);
  check_width("face", line.face.size(), spec.modalities.face_width);
  check_width("body", line.body.size(), spec.modalities.body_width);
  if (!numbers.empty()) line.numbers.assign(spec.schema.numbers.size(), NAN);
  for (const auto& [name, value] : numbers) {
    const auto known = std::ranges::find(spec.schema.numbers, name);
    if (known == spec.schema.numbers.end())
      refuse("{}: this model knows no number called {}; leave it out", place, quote(name));
    line.numbers[known - spec.schema.numbers.begin()] = std::isfinite(value) ? value : NAN;
  }
  Legibility legibility = legibility_;
  legibility.add(Seating(listener_.seating()).add(line), model_->tokenizer);
  constexpr size_t kShortWord = 3;  // with which a game may well open in another language
  if (legibility.letters() > kShortWord) legibility.refuse_if_mostly_unknown(place);
  limits_.admit(line, place);
  legibility_ = legibility;
  return add({&line, 1}).front();
}

}  // namespace miva
