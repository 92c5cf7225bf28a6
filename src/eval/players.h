#pragma once

#include <string>
#include <vector>

#include "base/grid.h"
#include "base/output.h"
#include "data/track.h"
#include "data/verdict.h"

namespace miva {

// game_id, player, and a probability for each team. `players` follow the games. Any track but the public one is named
// in a last column.
Grid players_grid(const std::vector<Game>& games, const std::vector<std::vector<PlayerVerdict>>& players,
                  const Schema& schema, Track track);
std::string players_csv(const std::vector<Game>& games, const std::vector<std::vector<PlayerVerdict>>& players,
                        const Schema& schema, Track track);

extern const OutputKind kPlayersFile;

}  // namespace miva
