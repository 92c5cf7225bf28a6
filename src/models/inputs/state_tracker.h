#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/clock.h"
#include "data/game.h"
#include "data/seating.h"
#include "game/beliefs/beliefs.h"
#include "game/explanation.h"
#include "game/oracle.h"
#include "game/tags.h"
#include "models/inputs/player_evidence.h"
#include "models/spec.h"

namespace miva {

// A line as the judging half gets it. No name is left in it.
struct LineFacts {
  std::vector<int> phrases;               // see `hash_phrases`
  std::vector<FeatureValues> modalities;  // one for each of the model's; empty where the line lacks it
};

// What is kept of a line until it has been judged, to explain its verdict.
struct LineNotes {
  Subject subject;
  std::vector<std::string> facts;    // the speaker's card, on the oracle track
  std::vector<std::string> phrases;  // the words of `LineFacts::phrases`
  std::vector<Belief> beliefs;       // see `Verdict`
};

// What the half that reads has made of a line. Either may be empty.
struct LineReading {
  std::span<const float> tags;
  std::span<const float> vector;
};

// What lies between the network's two halves: it keeps one game's ledger, and gathers each line's modalities. It is
// given the roster and then one line or public event at a time, so without an oracle it cannot see cards, labels,
// private rows or the future.
class StateTracker {
 public:
  // Refuses an oracle for a model of another track, and the other way round.
  StateTracker(const ModelSpec& spec, const Roster& roster, std::shared_ptr<const Oracle> oracle = nullptr);

  // `seated` is what `seating` made of the line. The ledger takes the claims that the line brings from a file, or else
  // those of the tagger's scores, or else, if there are none, those of the rules.
  LineFacts add(const Line& line, const SeatedLine& seated, const Seating& seating, LineReading reading);
  void add(const Event& event, const Seating& seating);

  const Ledger& ledger() const { return ledger_; }
  LineNotes notes(const Seating& seating) const;  // of the latest line

  // A verdict that has only the words that explain it, by all that the ledger knows now.
  Verdict explain(const LineNotes& notes, const Seating& seating) const;

  std::vector<PlayerEvidence::Row> player_rows(const Seating& seating) const {
    return evidence_.rows(ledger_, events_, seating);
  }

 private:
  std::vector<float> state_values(const Seating& seating) const;
  std::vector<float> clock_values() const;
  std::vector<float> event_values(const Line& line, const Seating& seating) const;

  const ModelSpec* spec_;
  ReferentTracker referent_tracker_;

  Ledger ledger_;
  EventBook events_;
  PlayerEvidence evidence_;
  size_t players_;
  std::optional<Beliefs> beliefs_;
  bool beliefs_moved_ = false;  // with the latest line
  size_t people_ = 0;           // who had a seat then
  std::shared_ptr<const Oracle> oracle_;
  Clock clock_;
  std::map<int, std::string> phrases_;  // of the latest line
};

std::shared_ptr<const Oracle> oracle_for(const Game& game, const ModelSpec& spec);  // null on the other tracks

}  // namespace miva
