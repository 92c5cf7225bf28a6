#pragma once

#include <string>
#include <vector>

#include "data/game.h"
#include "data/schema.h"

namespace miva {

// What is odd in a game that could be read all the same, and what miva makes of it. One sentence for each finding.
std::vector<std::string> check_game(const Game& game, const Schema& schema);

}  // namespace miva
