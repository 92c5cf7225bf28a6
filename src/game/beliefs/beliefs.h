#pragma once

#include <map>

#include "game/beliefs/priors.h"
#include "game/state.h"

namespace miva {

// What a careful listener believes about the deal, given the claims so far. It is worked out again only when a story
// changes.
class Beliefs {
 public:
  // Refuses a roster's deck that has an unknown role or too few cards.
  // Models of the state's first version heard only what the Seer and the Robber say of a player's card.
  Beliefs(const Priors& priors, const Roster& roster, const Schema& schema, int version = kStateVersion);

  bool update(const Ledger& ledger);  // whether they may have moved

  const std::vector<double>& dealt(int seat) const;                      // [role]
  void add_features(const Ledger& ledger, FeatureList& features) const;  // of its latest line
  static std::vector<std::string> feature_names();

 private:
  const Priors* priors_;
  DealPrior prior_;
  size_t players_;
  int version_;
  size_t cards_ = 0;
  Evidence evidence_;
  std::map<int, int> slots_;  // the place in `evidence_` of each seat that has a part in it
  Matrix posterior_;
  std::vector<double> stranger_;  // for someone of whom nothing is claimed
};

}  // namespace miva
