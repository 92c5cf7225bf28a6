#pragma once

#include <string>

#include "data/seating.h"
#include "models/tokenizers/tokenizer.h"

namespace miva {

// How much of a game's talk a tokenizer has pieces for. It turns all the rest into one token, so a model would give
// confident verdicts on talk that it has not read.
class Legibility {
 public:
  void add(const SeatedLine& line, const Tokenizer& tokenizer);  // names do not count, as they are masked
  size_t letters() const { return letters_; }
  void refuse_if_mostly_unknown(const std::string& place) const;

 private:
  size_t letters_ = 0;
  size_t unknown_ = 0;
};

void refuse_illegible(const Game& game, const Schema& schema, const Tokenizer& tokenizer);

}  // namespace miva
