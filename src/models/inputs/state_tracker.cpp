#include "models/inputs/state_tracker.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "data/events.h"
#include "game/first_state.h"
#include "game/rules.h"
#include "game/state.h"
#include "models/inputs/state_modalities.h"

namespace miva {
namespace {

// Empty if none was measured.
std::vector<float> centred(const std::vector<double>& numbers, const std::vector<double>& centres) {
  if (std::ranges::all_of(numbers, [](double value) { return std::isnan(value); })) return {};
  std::vector<float> values(numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i)
    values[i] = static_cast<float>(numbers[i] - (i < centres.size() ? centres[i] : 0));
  return values;
}

}  // namespace

StateTracker::StateTracker(const ModelSpec& spec, const Roster& roster, std::shared_ptr<const Oracle> oracle)
    : spec_(&spec),
      ledger_(spec.schema),
      events_(spec.schema),
      evidence_(spec),
      players_(roster.players.size()),
      oracle_(std::move(oracle)) {
  if ((oracle_ != nullptr) != (spec.options.track == Track::kOracle)) {
    refuse("an oracle model must be given the dealt cards, and a public model must not; this one is {}",
           track_name(spec.options.track));
  }
  if (spec.priors) beliefs_.emplace(*spec.priors, roster, spec.schema, spec.state_version);
}

std::vector<float> StateTracker::state_values(const Seating& seating) const {
  FeatureList features;
  (spec_->state_version == 1 ? add_first_state_features : add_state_features)(ledger_, players_, features);
  if (beliefs_ && spec_->is_given_beliefs()) beliefs_->add_features(ledger_, features);
  if (oracle_) oracle_->add_features(ledger_, seating, features);
  return features.values();
}

std::vector<float> StateTracker::clock_values() const {
  // With these, a few minutes of game and a pause of a few seconds each come to about 1.
  constexpr double kUsualLogElapsed = 5;
  constexpr double kUsualLogPause = 2;
  return {static_cast<float>(std::log1p(clock_.elapsed()) / kUsualLogElapsed),
          static_cast<float>(std::log1p(clock_.pause()) / kUsualLogPause)};
}

// Empty before the first event, as in a game that records none.
std::vector<float> StateTracker::event_values(const Line& line, const Seating& seating) const {
  FeatureList features;
  if (!events_.is_empty()) events_.add_line_features(person_of(line, seating.roster()), features);
  return features.values();
}

LineFacts StateTracker::add(const Line& line, const SeatedLine& seated, const Seating& seating, LineReading reading) {
  check_modalities(line, *spec_);
  std::vector<Sentence> sentences = split_sentences(seated, spec_->schema);
  phrases_ = hash_phrases(sentences);
  const Referents referents = referent_tracker_.add(seated, sentences);
  std::optional<Claims> claims = seated.claims;
  if (!claims && !reading.tags.empty()) claims = claims_of_tags(reading.tags, referents, spec_->schema);
  ledger_.add(seated, std::move(sentences), line.timestamp, claims);
  const bool has_newcomer = std::exchange(people_, seating.people().size()) != seating.people().size();
  beliefs_moved_ = beliefs_ && (beliefs_->update(ledger_) || has_newcomer);
  if (line.seconds) clock_.advance(*line.seconds);

  const auto values_of = [&](const Modality& modality) -> FeatureValues {
    if (!modality.is_used()) return {};
    if (modality.name == kState) return state_values(seating);
    if (modality.name == kEvents) return event_values(line, seating);
    if (modality.name == kClock) return line.seconds ? clock_values() : std::vector<float>();
    if (modality.name == kNumbers) return centred(line.numbers, spec_->number_centres);
    return line.modality(modality.name);
  };
  LineFacts facts;
  for (const auto& [bin, words] : phrases_) facts.phrases.push_back(bin);
  facts.modalities.reserve(spec_->modalities.size());
  for (const Modality& modality : spec_->modalities) facts.modalities.push_back(values_of(modality));
  evidence_.add(seated, facts.phrases, reading.vector);
  events_.end_line();
  return facts;
}

void StateTracker::add(const Event& event, const Seating& seating) {
  evidence_.freeze(players_settled_by(event, players_of(seating), spec_->schema), ledger_, events_, seating);
  events_.add(event, seating.roster());
}

LineNotes StateTracker::notes(const Seating& seating) const {
  LineNotes notes{.subject = latest_subject(ledger_)};
  if (oracle_) notes.facts.push_back(oracle_->explain(ledger_, seating));
  for (const auto& [bin, words] : phrases_) notes.phrases.push_back(words);
  constexpr size_t kMostFollowed = 20;
  for (size_t seat = 0; beliefs_ && beliefs_moved_ && seat < std::min(people_, kMostFollowed); ++seat)
    notes.beliefs.push_back({seating.people()[seat], beliefs_->dealt(static_cast<int>(seat))});
  return notes;
}

Verdict StateTracker::explain(const LineNotes& notes, const Seating& seating) const {
  if (spec_->modality(kState) == nullptr) return {};
  const Schema& schema = spec_->schema;
  const Subject& subject = notes.subject;
  std::vector<std::string> facts = notes.facts;
  std::ranges::move(cite_lines(subject, ledger_, seating.people()), std::back_inserter(facts));
  if (beliefs_ && subject.role) {
    facts.push_back(fmt::format("P(dealt {}) {:.2f}", schema.roles[*subject.role].name,
                                beliefs_->dealt(subject.seat)[*subject.role]));
  }
  return {.claims = describe_claims(subject, schema, seating.people()),
          .evidence = fmt::format("{}", fmt::join(facts, "; ")),
          .own_roles = own_roles(subject.claims, schema),
          .beliefs = notes.beliefs};
}

std::shared_ptr<const Oracle> oracle_for(const Game& game, const ModelSpec& spec) {
  return spec.options.track == Track::kOracle ? oracle_rules(spec.schema).oracle(game) : nullptr;
}

}  // namespace miva
