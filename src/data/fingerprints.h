#pragma once

#include <span>
#include <string>

#include "data/game.h"
#include "data/schema.h"

namespace miva {

// Runs store these, so they must not change.

// Changes when the games' lines, labels or dealt cards do.
std::string games_fingerprint(std::span<const Game> games);

// And this, when anything else does that a model is trained on.
std::string whole_fingerprint(const Game& game);

// Of what that leaves out: its claims, labelled or from a file, and a second pass of labels.
std::string claims_fingerprint(const Game& game, const Schema& schema);

}  // namespace miva
