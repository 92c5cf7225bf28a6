#pragma once

#include "eval/eval_set.h"

namespace miva {

// What viewer.js shows of a set of games: each game's lines, each system's first seed, and how the beliefs move.
Json viewer_data(const EvalSet& eval_set);

}  // namespace miva
