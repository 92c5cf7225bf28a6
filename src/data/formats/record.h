#pragma once

#include <string>

#include "base/json.h"
#include "data/game.h"

namespace miva {

// The benchmark's game record: playerNames, startRoles, endRoles, votingOutcome and nightActions, and our aliases and
// deck. Values are kept as recorded; `check_game` says which are odd.
void read_record(const Json& record, const std::string& place, Game& game);
Json record_json(const Game& game);

}  // namespace miva
