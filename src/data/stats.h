#pragma once

#include <vector>

#include "base/grid.h"
#include "data/game.h"
#include "data/schema.h"

namespace miva {

// The paper's Table 1: for each strategy, its lines, their share of all lines, and how their veracity divides.
Grid strategy_table(const std::vector<Game>& games, const Schema& schema);

}  // namespace miva
