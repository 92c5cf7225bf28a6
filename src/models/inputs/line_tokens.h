#pragma once

#include <vector>

#include "data/seating.h"
#include "models/tokenizers/tokenizer.h"

namespace miva {

// In a line's tokens, a name is a negative number that stands for its seat.
constexpr int seat_token(int seat) { return -1 - seat; }
constexpr int token_seat(int token) { return -1 - token; }

// A line as the encoder gets it. No name is left in it.
struct LineTokens {
  int seat = 0;
  std::vector<int> ids;
};

LineTokens tokenize_line(const SeatedLine& line, const Tokenizer& tokenizer, TextVersion version);

}  // namespace miva
