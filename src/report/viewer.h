#pragma once

#include "eval/eval_set.h"

namespace miva {

// What page/viewer.js shows of a set of games: each game's lines, and each system's first seed with the beliefs that it
// held.
Json viewer_data(const EvalSet& eval_set);

using Recordings = std::vector<std::optional<fs::path>>;  // of a game, one for each clip

// Their addresses from the page's folder, and when in them each line is said. Null if there is none.
Json video_data(const Table& table, const Recordings& recordings, const fs::path& page);

}  // namespace miva
