#pragma once

#include <optional>
#include <vector>

#include "data/game.h"

namespace miva {

// For each line, whether all of its claims that the speaker could check agree with what they knew and did at night, as
// the game's record has it. Nothing for a line with no such claim.
std::vector<std::optional<bool>> check_claims(const Game& game);

}  // namespace miva
