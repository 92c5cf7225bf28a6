#pragma once

#include "base/random.h"
#include "data/game.h"
#include "game/one_night/night.h"

namespace miva {

// Adds a day of table talk to a game that has its roster. Players claim, bluff, ask, accuse and retract, and each
// line's label follows from what its speaker knows of `night`.
void simulate_talk(const Night& night, Random& random, Game& game);

}  // namespace miva
