#pragma once

#include <vector>

#include "data/clock.h"
#include "data/game.h"
#include "data/seating.h"
#include "data/tokenizer.h"
#include "game/state.h"

namespace miva {

// In a line's tokens, a name is a negative number that stands for its seat.
constexpr int seat_token(int seat) { return -1 - seat; }
constexpr int token_seat(int token) { return -1 - token; }

constexpr int kClockWidth = 2;

// A line as the model gets it. No name is left in it.
struct HeardLine {
  int seat = 0;
  std::vector<int> tokens;
  std::vector<int> mentions;  // seats
  std::vector<float> state;
  std::vector<float> clock;  // these three are empty when absent
  std::vector<float> face;
  std::vector<float> body;
};

// Follows one game from the table. This is the only way from a game into the public model, and it is given the roster
// and one line at a time, so it cannot see cards, labels or the future.
class Listener {
 public:
  Listener(const Roster& roster, const Schema& schema, const Tokenizer& tokenizer)
      : tokenizer_(&tokenizer), seating_(roster, schema), state_(schema) {}

  HeardLine hear(const Line& line);

 private:
  const Tokenizer* tokenizer_;
  Seating seating_;
  GameState state_;
  Clock clock_;
};

std::vector<HeardLine> hear_table(const Table& table, const Schema& schema, const Tokenizer& tokenizer);

}  // namespace miva
