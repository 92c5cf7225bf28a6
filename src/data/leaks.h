#pragma once

#include <vector>

#include "data/lineage.h"
#include "data/splits.h"

namespace miva {

// The games of a lineage that bar a game from dev (those trained on), or from a test (those chosen on too).
class SeenGames {
 public:
  enum Which : unsigned char { kTrained, kTrainedOrChosenOn };
  SeenGames(const Lineage& lineage, Which which);  // which must outlive it

  // One that `game` is or copies, unless all of `game`'s labels are of speakers that it spared.
  const SeenGame* find(const Game& game) const;

 private:
  struct Generation {
    std::vector<const SeenGame*> games;
    CopyFinder finder;
  };
  std::vector<Generation> generations_;  // apart, since what is a script in one corpus is rare among several
};

// What a model has seen once it is trained on `splits`, starting from one that has seen `ancestors`.
Lineage lineage_after(const Splits& splits, const Lineage& ancestors);

// Refuses the benchmark's test games in train and dev, and any game that is to be scored although `lineage` has it.
void refuse_leaks(const Splits& splits, const Lineage& lineage);

// Refuses games whose rows were dealt out between the two splits. A corpus that only numbers its games afresh in each
// split is let through.
void refuse_spread_games(const std::vector<Game>& train, const std::vector<Game>& held_out);

}  // namespace miva
