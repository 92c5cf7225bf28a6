#pragma once

#include <string>
#include <vector>

#include "data/game.h"
#include "game/one_night/night.h"

namespace miva {

// The nights that lead from the dealt cards to the final ones. Only moves of cards can be inferred, so the Seer and the
// others who just look are left without an action. A Robber or Troublemaker is taken to have acted if that fits.
std::vector<Night> infer_nights(const Secrets& secrets);

// What each player knows in all of those nights; only their own card if there is none. Empty without dealt cards.
std::vector<Knowledge> infer_knowledge(const Secrets& secrets);

struct Replay {
  std::vector<Knowledge> knows;  // by player
  std::vector<Action> actions;   // empty where the fitting nights differ
};

// The same with the record's nightActions, which also tell what the Seer saw. It needs no final cards. Actions that do
// not lead to the final cards are set aside.
Replay replay_night(const Game& game);

// Why a game's record does not replay, if it does not.
std::vector<std::string> check_night(const Game& game);

// Why no night can have been as the record says, if none can. It needs no final cards.
std::optional<std::string> why_impossible(const Game& game);

}  // namespace miva
