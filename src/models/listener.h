#pragma once

#include <optional>
#include <vector>

#include "data/clock.h"
#include "data/game.h"
#include "data/seating.h"
#include "game/one_night/beliefs.h"
#include "models/encoders/tokenizer.h"

namespace miva {

// In a line's tokens, a name is a negative number that stands for its seat.
constexpr int seat_token(int seat) { return -1 - seat; }
constexpr int token_seat(int token) { return -1 - token; }

constexpr int kClockWidth = 2;

// A line as the model gets it. No name is left in it.
struct HeardLine {
  int seat = 0;
  std::vector<int> tokens;
  std::vector<int> phrases;   // see `hash_phrases`
  std::vector<int> mentions;  // seats
  std::vector<float> state;   // from the claims; then from the beliefs and, on the oracle track, the cards
  std::vector<float> clock;   // these four are empty when absent
  FeatureValues face;
  FeatureValues body;
  std::vector<double> numbers;
};

// Follows one game from the table. This is the only way from a game into the public model, and it is given the roster
// and one line at a time, so it cannot see cards, labels or the future.
class Listener {
 public:
  // It keeps beliefs if it is given priors.
  Listener(const Roster& roster, const Schema& schema, const Tokenizer& tokenizer, const std::optional<Priors>& priors);

  HeardLine hear(const Line& line);

  const Seating& seating() const { return seating_; }
  const Ledger& ledger() const { return ledger_; }
  const std::optional<Beliefs>& beliefs() const { return beliefs_; }

 private:
  const Tokenizer* tokenizer_;
  Seating seating_;
  Ledger ledger_;
  size_t players_;
  std::optional<Beliefs> beliefs_;
  Clock clock_;
};

}  // namespace miva
