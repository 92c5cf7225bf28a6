#pragma once

#include <vector>

#include "data/game.h"
#include "data/verdict.h"

namespace miva {

// The thresholds, on a coarse grid, that give these games their best macro-F1 and each strategy its best F1, and the
// calibration. Of equally good ones it takes the nearest to plain argmax. `verdicts` follow the lines of all the games.
Thresholds tune_thresholds(const std::vector<Game>& games, const std::vector<Verdict>& verdicts, const Schema& schema);

}  // namespace miva
