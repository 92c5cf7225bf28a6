#pragma once

#include "eval/contest.h"

namespace miva {

// What viewer.js shows of a contest: each game's lines, each entrant's first seed, and how the beliefs move.
Json viewer_data(const Contest& contest);

}  // namespace miva
