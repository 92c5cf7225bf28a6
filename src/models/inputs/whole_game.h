#pragma once

#include <functional>
#include <vector>

#include "models/inputs/passages.h"

namespace miva {

// A finished game on its way through the network: first all its lines are read, and then the ledger is kept. Training
// and exports go this way, and so does hindsight, which a live game cannot have.
class WholeGame {
 public:
  // Both must outlive it. `as_recognised` puts the talk in lower case with no punctuation, as speech recognisers write.
  WholeGame(const Game& game, const Model& model, bool as_recognised = false);

  Reading read() const;  // on the CPU

  // `tags` are those of a `Reading`; without them the rules find the claims. `after_line` is given each line's number.
  void keep_ledger(const at::Tensor& tags, const std::function<void(size_t)>& after_line = {});

  const GameLines& lines() const { return lines_; }
  const Seating& seating() const { return seating_; }
  const StateTracker& tracker() const { return tracker_; }

 private:
  void add_hindsight(const std::vector<TalliedLine>& tallied);

  const Table* table_;
  const Model* model_;
  Seating seating_;
  StateTracker tracker_;
  std::vector<SeatedLine> seated_;
  GameLines lines_;
};

}  // namespace miva
