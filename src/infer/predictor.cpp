#include "infer/predictor.h"

#include <c10/core/GradMode.h>

#include <algorithm>
#include <mutex>

#include "base/context.h"
#include "base/error.h"
#include "base/text.h"
#include "data/events.h"
#include "data/timestamps.h"
#include "infer/outputs.h"
#include "models/inputs/state_modalities.h"
#include "models/inputs/whole_game.h"
#include "models/side_by_side.h"

namespace miva {
namespace {

// Hindsight's own way: the ledger is kept to the end before any line is judged, or explained.
GameVerdicts judge_in_hindsight(const Game& game, const Model& model) {
  const c10::NoGradGuard no_gradients;
  WholeGame whole(game, model);
  const Reading reading = whole.read();
  std::vector<LineNotes> notes;
  GameVerdicts verdicts;
  whole.keep_ledger(
      reading,
      {.after_line = [&] { notes.push_back(whole.tracker().notes(whole.seating())); },
       .after_quarter = [&] { verdicts.players.push_back(judge_players(whole.tracker(), whole.seating(), model)); }});
  for (const LineNotes& line : notes) verdicts.lines.push_back(whole.tracker().explain(line, whole.seating()));
  Memory memory = model.network->empty_memory();
  for (const Passage& passage : cut_into_passages(whole.lines())) {
    const Outputs outputs = judge_passage(passage, reading.slice(passage.begin, passage.end), model, memory);
    complete_verdicts(outputs, std::span(notes).subspan(passage.begin), passage, model,
                      std::span(verdicts.lines).subspan(passage.begin));
  }
  return verdicts;
}

GameVerdicts judge_line_by_line(const Predictor& predictor, const Table& table,
                                std::shared_ptr<const Oracle> oracle = nullptr) {
  LiveGame live(predictor, roster_for(table, predictor.spec()), std::move(oracle));
  GameVerdicts verdicts;
  size_t lines_said = 0;
  const auto catch_up = [&] {
    between_lines(
        table, predictor.spec().schema, lines_said++, [&](const Event& event) { live.add(event); },
        [&] { verdicts.players.push_back(live.players()); });
  };
  verdicts.lines = live.add(table.lines, catch_up);
  catch_up();
  return verdicts;
}

std::shared_ptr<const Model> open_model(const fs::path& run, const Loading& options) {
  const auto [device, precision, cache_vectors] = options;
  std::shared_ptr<Model> model = load_model(run);
  model->network->move_to(device.torch());
  if (precision == Precision::kInt8 && model->spec.options.linear)
    refuse("--precision int8 has no effect on {}, a linear model with no encoder; leave it out", run.string());
  if (cache_vectors && precision == Precision::kFloat32 && model->spec.needs_only_line_vectors())
    model->line_vectors = std::make_unique<LineVectors>(*model);
  if (!device.gpu && !model->spec.options.linear) model->network->encoder()->keep_only_for_prediction(precision);
  return model;
}

}  // namespace

Predictor::Predictor(const fs::path& run, const Loading& options) : model_(open_model(run, options)) {}

const ModelSpec& Predictor::spec() const { return model_->spec; }

std::vector<Verdict> Predictor::predict(const Table& table) const {
  if (spec().options.track == Track::kHindsight) return predict(Game{.table = table});
  return judge_line_by_line(*this, table).lines;
}

GameVerdicts Predictor::judge(const Game& game) const {
  stop_if_asked();
  if (spec().options.track == Track::kHindsight) return judge_in_hindsight(game, *model_);
  refuse_illegible(game, spec().schema, *model_->tokenizer);
  return judge_line_by_line(*this, game.table, oracle_for(game, spec()));
}

std::vector<Verdict> Predictor::predict(const Game& game) const { return judge(game).lines; }

std::vector<GameVerdicts> Predictor::judge(const std::vector<Game>& games, Progress* progress) const {
  std::vector<GameVerdicts> verdicts(games.size());
  const auto lines = static_cast<double>(count_lines(games));
  size_t done = 0;
  std::mutex mutex;
  for_each_game(*model_, games.size(), [&](size_t game) {
    verdicts[game] = judge(games[game]);
    const std::scoped_lock lock(mutex);
    done += verdicts[game].lines.size();
    if (progress != nullptr) progress->update(static_cast<double>(done) / lines);
  });
  return verdicts;
}

std::vector<Verdict> Predictor::predict(const std::vector<Game>& games) const {
  std::vector<Verdict> verdicts;
  for (GameVerdicts& game : judge(games)) std::ranges::move(game.lines, std::back_inserter(verdicts));
  return verdicts;
}

struct LiveGame::Recent {
  LineTokenizer tokenizer;
  GameLines lines;  // as many as any part of the network looks back on
  at::Tensor reading_memory;
  Memory memory;
};

LiveGame::LiveGame(const Predictor& predictor, const Roster& roster, std::shared_ptr<const Oracle> oracle)
    : model_(predictor.model_),
      seating_(roster, model_->spec.schema),
      tracker_(model_->spec, roster, std::move(oracle)),
      recent_(std::make_unique<Recent>(LineTokenizer(model_->spec, *model_->tokenizer), GameLines(),
                                       model_->network->empty_reading_memory(), model_->network->empty_memory())) {}

LiveGame::LiveGame(const LiveGame& other)
    : model_(other.model_),
      seating_(other.seating_),
      tracker_(other.tracker_),
      limits_(other.limits_),
      legibility_(other.legibility_),
      recent_(std::make_unique<Recent>(*other.recent_)) {
  // A module may change its memory in place.
  for (at::Tensor* memory : {&recent_->reading_memory, &recent_->memory.history, &recent_->memory.fitted}) {
    if (memory->defined()) *memory = memory->clone();
  }
}

LiveGame::~LiveGame() = default;

std::vector<Verdict> LiveGame::add_together(std::span<const Line> lines, const std::function<void()>& before_line) {
  const c10::NoGradGuard no_gradients;
  const ModelSpec& spec = model_->spec;
  auto& [tokens, facts] = recent_->lines;
  const int64_t forgotten = std::max<int64_t>(
      0, std::ssize(tokens) - std::max({spec.options.window, spec.options.context_lines, kTaggerWindow}));
  tokens.erase(tokens.begin(), tokens.begin() + forgotten);
  facts.erase(facts.begin(), facts.begin() + forgotten);
  const Passage passage{
      .game = &recent_->lines, .begin = tokens.size(), .end = tokens.size() + lines.size(), .continues = true};

  // Read the words.
  std::vector<SeatedLine> seated;
  for (const Line& line : lines) {
    seated.push_back(seating_.add(line));
    tokens.push_back(recent_->tokenizer.add(seated.back()));
  }
  const Reading reading = read_passage(passage, *model_, recent_->reading_memory);

  // Keep the ledger.
  const Reading on_cpu = reading.to(at::kCPU);
  std::vector<LineNotes> notes;
  std::vector<Verdict> verdicts;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (before_line) before_line();
    facts.push_back(tracker_.add(lines[i], seated[i], seating_, reading_of_line(on_cpu, i)));
    notes.push_back(tracker_.notes(seating_));
    verdicts.push_back(tracker_.explain(notes.back(), seating_));
  }

  // Judge.
  complete_verdicts(judge_passage(passage, reading, *model_, recent_->memory), notes, passage, *model_, verdicts);
  return verdicts;
}

std::vector<PlayerVerdict> LiveGame::players() const { return judge_players(tracker_, seating_, *model_); }

std::vector<Verdict> LiveGame::add(std::span<const Line> lines, const std::function<void()>& before_line) {
  std::vector<Verdict> verdicts;
  while (!lines.empty()) {
    if (!verdicts.empty()) stop_if_asked();
    const size_t count = std::min(lines.size(), kLinesAtOnce);
    std::ranges::move(add_together(lines.first(count), before_line), std::back_inserter(verdicts));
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
  return add(std::span(&line, 1)).front();
}

void LiveGame::add_unchecked(Event event, const std::string& place) {
  const Schema& schema = model_->spec.schema;
  const auto tidy = [&](std::string& text) { text = trim(decode_text(text, place)); };
  for (std::string* text : {&event.kind, &event.line.speaker, &event.outcome}) tidy(*text);
  std::ranges::for_each(event.targets, tidy);
  std::erase(event.targets, "");
  if (schema.events.empty()) refuse("{}: this model was trained without events; leave them out", place);
  if (!type_of(event, schema))
    refuse("{}: this model knows no event called {}; leave it out, or use {}", place, quote(event.kind),
           one_of(event_kinds(schema)));
  check_roster({.players = event.targets}, place);
  limits_.admit(event.line, place);
  add(event);
}

void refuse_unless_live(const ModelSpec& spec) {
  if (spec.options.track == Track::kOracle)
    refuse("an oracle model needs the dealt cards, so it cannot follow a live game; use a public one");
  if (spec.options.track == Track::kHindsight)
    refuse("a hindsight model needs the whole game, so it cannot follow a live one; use a public model");
  if (spec.claims == ClaimSource::kFile)
    refuse(
        "this model takes its claims from a file, so it cannot follow a live game; use one with a tagger or the rules");
}

void refuse_unless_judges_players(const ModelSpec& spec) {
  if (!spec.player_features.empty()) return;
  refuse(
      "this model gives no verdicts on players. Train one with this release and with model.state, on games with two "
      "teams or more in a Team or Role column, or in their records' startRoles");
}

void refuse_unless_judges_lines(const ModelSpec& spec) {
  if (!spec.judges_lines)
    refuse(
        "this model has had labels only for players, so it gives no verdicts on lines; ask for those on players, as "
        "with --players-out");
}

}  // namespace miva
