#include "infer/predictor.h"

#include <c10/core/GradMode.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/context.h"
#include "base/error.h"
#include "base/text.h"
#include "data/timestamps.h"
#include "infer/outputs.h"

namespace miva {
namespace {

// The lie head is a sum, so this is an exact account of it and no guess.
std::string explain_terms(const std::vector<std::string>& names, const std::vector<double>& values) {
  std::vector<std::string> terms;
  terms.reserve(names.size());
  for (size_t i = 0; i < names.size(); ++i) terms.push_back(fmt::format("{} {:+.2f}", names[i], values[i]));
  return fmt::format("towards a lie: {}", fmt::join(terms, ", "));
}

std::shared_ptr<const Model> open_model(const fs::path& run, bool cache_vectors, Device device) {
  std::shared_ptr<Model> model = load_model(run);
  model->network->move_to(device.torch());
  if (cache_vectors) model->line_vectors = std::make_unique<LineVectors>(*model);
  if (!device.gpu) model->network->encoder().keep_only_for_prediction();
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
  refuse_illegible(game, spec().schema, *model_->tokenizer);
  if (spec().options.track != Track::kOracle) return predict(game.table);
  return LiveGame(*this, game.table.roster, Oracle(game)).add(game.table.lines);
}

std::vector<Verdict> Predictor::predict(const std::vector<Game>& games) const {
  std::vector<Verdict> verdicts;
  for (const Game& game : games) std::ranges::move(predict(game), std::back_inserter(verdicts));
  return verdicts;
}

struct LiveGame::Recent {
  GameLines lines;  // as many as the history's window
  at::Tensor memory;
};

LiveGame::LiveGame(const Predictor& predictor, const Roster& roster, std::optional<Oracle> oracle)
    : model_(predictor.model_),
      seating_(roster, model_->spec.schema),
      tracker_(model_->spec, roster, std::move(oracle)),
      recent_(std::make_unique<Recent>(GameLines(), model_->network->empty_memory())) {}

LiveGame::~LiveGame() = default;

std::vector<Verdict> LiveGame::add_together(std::span<const Line> lines) {
  const c10::NoGradGuard no_gradients;
  const ModelSpec& spec = model_->spec;
  auto& [tokens, facts] = recent_->lines;
  const int64_t forgotten = std::max<int64_t>(0, std::ssize(tokens) - spec.options.window);
  tokens.erase(tokens.begin(), tokens.begin() + forgotten);
  facts.erase(facts.begin(), facts.begin() + forgotten);
  const Passage passage{
      .game = &recent_->lines, .begin = tokens.size(), .end = tokens.size() + lines.size(), .continues = true};

  // Read the words.
  std::vector<SeatedLine> seated;
  for (const Line& line : lines) {
    seated.push_back(seating_.add(line));
    tokens.push_back(tokenize_line(seated.back(), *model_->tokenizer, spec.schema.text_version));
  }
  const Reading reading = read_passage(passage, *model_);

  // Keep the ledger.
  std::vector<std::vector<std::string>> reasons;
  for (size_t i = 0; i < lines.size(); ++i) {
    facts.push_back(tracker_.add(lines[i], seated[i], seating_));
    reasons.push_back(tracker_.explain(seating_));
  }

  // Judge.
  const Outputs outputs = judge_passage(passage, reading, *model_, recent_->memory);
  std::vector<Verdict> verdicts = verdicts_of(outputs);
  const std::vector<std::string> term_names = model_->network->lie_term_names();
  const auto terms = rows_of(outputs.lie_terms);
  for (size_t i = 0; i < verdicts.size(); ++i) {
    reasons[i].push_back(explain_terms(term_names, terms[i]));
    verdicts[i].reasoning = fmt::format("{}", fmt::join(reasons[i], "; "));
  }
  return verdicts;
}

std::vector<Verdict> LiveGame::add(std::span<const Line> lines) {
  std::vector<Verdict> verdicts;
  while (!lines.empty()) {
    if (!verdicts.empty()) stop_if_asked();
    const size_t count = std::min(lines.size(), kLinesAtOnce);
    std::ranges::move(add_together(lines.first(count)), std::back_inserter(verdicts));
    lines = lines.subspan(count);
  }
  return verdicts;
}

Verdict LiveGame::add_unchecked(Line line, const std::map<std::string, double>& numbers, const std::string& place) {
  const ModelSpec& spec = model_->spec;
  line.speaker = trim(decode_text(line.speaker, "the speaker of " + place));
  line.text = trim(decode_text(line.text, "the text of " + place));
  if (line.speaker.empty()) refuse("{}: the speaker is missing; name who says the line", place);
  line.seconds = parse_timestamp(line.timestamp, place);
  check_modalities(line, spec);
  // As in a file, a vector of which nothing was measured is no vector.
  std::erase_if(line.modalities, [](const auto& entry) {
    return std::ranges::all_of(entry.second.read(), [](float value) { return std::isnan(value); });
  });
  if (!numbers.empty()) line.numbers.assign(spec.schema.numbers.size(), NAN);
  for (const auto& [name, value] : numbers) {
    const auto known = std::ranges::find(spec.schema.numbers, name);
    if (known == spec.schema.numbers.end())
      refuse("{}: this model knows no number called {}; leave it out", place, quote(name));
    line.numbers[known - spec.schema.numbers.begin()] = std::isfinite(value) ? value : NAN;
  }
  Legibility legibility = legibility_;
  legibility.add(Seating(seating_).add(line), *model_->tokenizer);
  constexpr size_t kShortWord = 3;  // with which a game may well open in another language
  if (legibility.letters() > kShortWord) legibility.refuse_if_mostly_unknown(place);
  limits_.admit(line, place);
  legibility_ = legibility;
  return add({&line, 1}).front();
}

void refuse_unless_live(const ModelSpec& spec) {
  if (spec.options.track == Track::kOracle)
    refuse("an oracle model needs the dealt cards, so it cannot follow a live game; use a public one");
  if (spec.options.track == Track::kHindsight)
    refuse("a hindsight model needs the whole game, so it cannot follow a live one; use a public model");
}

}  // namespace miva
