#pragma once

#include <span>
#include <string>

#include "data/game.h"

namespace miva {

// Runs store these, so they must not change.

// Changes when the games' lines, labels or dealt cards do.
std::string games_fingerprint(std::span<const Game> games);

// And this, when anything else does that a model is trained on.
std::string whole_fingerprint(const Game& game);

}  // namespace miva
