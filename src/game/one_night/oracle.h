#pragma once

#include <string>
#include <vector>

#include "data/game.h"
#include "data/seating.h"
#include "game/features.h"
#include "game/ledger.h"
#include "game/one_night/night.h"

namespace miva {

// The oracle track: what the speaker of each line knew, set against what they say. It is the only reader of `Secrets`
// on the way into a model.
class Oracle {
 public:
  explicit Oracle(const Game& game);  // refuses a game without dealt cards

  Oracle(const Game& game, std::vector<Knowledge> knows);

  static std::vector<std::string> feature_names();

  std::optional<size_t> player_at(int seat, const Seating& seating) const;  // if their card is known

  // Whether the card that a claim names agrees with what the player knew; nothing if they could not know.
  std::optional<bool> judge(const Claim& claim, size_t player, const Seating& seating) const;

  // These are about the ledger's latest line.
  void add_features(const Ledger& ledger, const Seating& seating, FeatureList& features) const;
  std::string explain(const Ledger& ledger, const Seating& seating) const;

 private:
  Roster roster_;
  std::vector<Card> dealt_;
  std::vector<Knowledge> knows_;
};

}  // namespace miva
