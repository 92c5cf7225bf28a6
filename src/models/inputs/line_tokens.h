#pragma once

#include <algorithm>
#include <vector>

#include "data/seating.h"
#include "game/ledger.h"
#include "game/tags.h"
#include "models/spec.h"

namespace miva {

// In a line's tokens, a name is a negative number that stands for its seat.
constexpr int seat_token(int seat) { return -1 - seat; }
constexpr int token_seat(int token) { return -1 - token; }

// A line as the half that reads gets it. No name is left in it.
struct LineTokens {
  int seat = 0;
  std::vector<int> ids;
  std::vector<int> hints;  // for a tagger: those of its scores that the rules would set

  bool names(int other_seat) const { return std::ranges::count(ids, seat_token(other_seat)) > 0; }
};

LineTokens tokenize_line(const SeatedLine& line, const Tokenizer& tokenizer, TextVersion version);  // without hints

// Takes the lines of one game in turn.
class LineTokenizer {
 public:
  LineTokenizer(const ModelSpec& spec, const Tokenizer& tokenizer)
      : spec_(&spec), tokenizer_(&tokenizer), by_rules_(spec.schema) {}

  LineTokens add(const SeatedLine& line);

 private:
  std::vector<int> hints(const SeatedLine& line);

  const ModelSpec* spec_;
  const Tokenizer* tokenizer_;
  Ledger by_rules_;
  ReferentTracker referents_;
};

}  // namespace miva
