#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/clock.h"
#include "data/game.h"
#include "data/seating.h"
#include "game/one_night/beliefs.h"
#include "game/one_night/oracle.h"
#include "models/spec.h"

namespace miva {

// A line as the judging half gets it. No name is left in it.
struct LineFacts {
  std::vector<int> phrases;               // see `hash_phrases`
  std::vector<int> mentions;              // seats
  std::vector<FeatureValues> modalities;  // one for each of the model's; empty where the line lacks it
};

// What lies between the network's two halves: it keeps one game's ledger, and gathers each line's modalities. It is
// given the roster and then one line at a time, so without an oracle it cannot see cards, labels or the future.
class StateTracker {
 public:
  // Refuses an oracle for a model of another track, and the other way round.
  StateTracker(const ModelSpec& spec, const Roster& roster, std::optional<Oracle> oracle = std::nullopt);

  // `seated` is what `seating` made of the line.
  LineFacts add(const Line& line, const SeatedLine& seated, const Seating& seating);

  // What the state says of the latest line, in short phrases.
  std::vector<std::string> explain(const Seating& seating) const;

 private:
  std::vector<float> state_values(const Seating& seating) const;
  std::vector<float> clock_values() const;

  const ModelSpec* spec_;
  Ledger ledger_;
  size_t players_;
  std::optional<Beliefs> beliefs_;
  std::optional<Oracle> oracle_;
  Clock clock_;
};

// The modalities that a `StateTracker` works out from the transcript.
Modality state_modality(const Schema& schema, bool with_beliefs, Track track);
Modality clock_modality();
Modality numbers_modality(const Schema& schema);

// Refuses a modality of the line that the model has never seen, or has seen in another width.
void check_modalities(const Line& line, const ModelSpec& spec);

}  // namespace miva
