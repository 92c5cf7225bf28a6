#include "models/inputs/state_tracker.h"

#include <algorithm>
#include <cmath>

#include "game/state.h"
#include "models/inputs/explanation.h"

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

Modality state_modality(const Schema& schema, bool with_beliefs, Track track) {
  const bool with_cards = track == Track::kOracle;
  Modality state{.name = kState,
                 .source = kFromTranscript,
                 .track = with_cards ? Track::kOracle : Track::kPublic,
                 .optional = false,
                 .standardised = false,
                 .with_speaker = true};
  const auto add = [&](const char* name, const std::vector<std::string>& features, double scale) {
    state.features.insert(state.features.end(), features.begin(), features.end());
    state.lie_terms.push_back({name, static_cast<int>(features.size()), scale});
  };
  constexpr double kClaimsScale = 0.5;  // they are many, so each is held back more by the ridge penalty
  add("claims", state_feature_names(schema), kClaimsScale);
  if (with_beliefs) add("beliefs", Beliefs::feature_names(), 1);
  if (with_cards) add("cards", Oracle::feature_names(), 1);
  state.width = static_cast<int>(state.features.size());
  return state;
}

Modality clock_modality() {
  return {.name = kClock,
          .width = 2,
          .features = {"time_elapsed", "pause"},
          .source = kFromTranscript,
          .standardised = false,
          .part_of = kState};
}

Modality numbers_modality(const Schema& schema) {
  return {.name = kNumbers,
          .width = static_cast<int>(schema.numbers.size()),
          .features = schema.numbers,
          .source = kFromTranscript};
}

void check_modalities(const Line& line, const ModelSpec& spec) {
  for (const auto& [name, values] : line.modalities) {
    if (values.empty()) continue;
    const Modality* known = spec.modality(name);
    if (known == nullptr)
      refuse("this model was trained without {} features; leave them out, or train with them", name);
    if (known->source == kFromTranscript) refuse("miva works out the {} by itself; leave it out", name);
    if (std::cmp_not_equal(values.size(), known->width)) {
      refuse("this model was trained on {} {} features and is given {}; make them as they were made for it",
             known->width, name, values.size());
    }
  }
}

StateTracker::StateTracker(const ModelSpec& spec, const Roster& roster, std::optional<Oracle> oracle)
    : spec_(&spec), ledger_(spec.schema), players_(roster.players.size()), oracle_(std::move(oracle)) {
  if (oracle_.has_value() != (spec.options.track == Track::kOracle)) {
    refuse("an oracle model must be given the dealt cards, and a public model must not; this one is {}",
           track_name(spec.options.track));
  }
  if (spec.priors) beliefs_.emplace(*spec.priors, roster, spec.schema);
}

std::vector<float> StateTracker::state_values(const Seating& seating) const {
  std::vector<float> values;
  const auto add = [&](const NamedFeatures& features) {
    for (const auto& [name, value] : features) values.push_back(value);
  };
  add(state_features(ledger_, players_));
  if (beliefs_) add(beliefs_->features(ledger_));
  if (oracle_) add(oracle_->features(ledger_, seating));
  return values;
}

std::vector<float> StateTracker::clock_values() const {
  // With these, a few minutes of game and a pause of a few seconds each come to about 1.
  constexpr double kUsualLogElapsed = 5;
  constexpr double kUsualLogPause = 2;
  return {static_cast<float>(std::log1p(clock_.elapsed()) / kUsualLogElapsed),
          static_cast<float>(std::log1p(clock_.pause()) / kUsualLogPause)};
}

LineFacts StateTracker::add(const Line& line, const SeatedLine& seated, const Seating& seating) {
  check_modalities(line, *spec_);
  ledger_.add(seated, line.timestamp);
  if (beliefs_) beliefs_->update(ledger_);
  if (line.seconds) clock_.advance(*line.seconds);

  const auto values_of = [&](const Modality& modality) -> FeatureValues {
    if (!modality.is_used()) return {};
    if (modality.name == kState) return state_values(seating);
    if (modality.name == kClock) return line.seconds ? clock_values() : std::vector<float>();
    if (modality.name == kNumbers) return centred(line.numbers, spec_->number_centres);
    return line.modality(modality.name);
  };
  LineFacts facts{.phrases = hash_phrases(ledger_.latest().sentences), .mentions = seated.mentions()};
  facts.modalities.reserve(spec_->modalities.size());
  for (const Modality& modality : spec_->modalities) facts.modalities.push_back(values_of(modality));
  return facts;
}

std::vector<std::string> StateTracker::explain(const Seating& seating) const {
  if (spec_->modality(kState) == nullptr) return {};
  std::vector<std::string> facts = explain_state(ledger_, beliefs_, seating.people());
  if (oracle_) facts.insert(facts.begin(), oracle_->explain(ledger_, seating));
  return facts;
}

}  // namespace miva
