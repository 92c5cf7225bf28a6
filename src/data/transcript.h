#pragma once

#include <string>

#include "base/files.h"
#include "data/game.h"
#include "data/schema.h"

namespace miva {

// The benchmark's label CSV, of which only Speaker and Line are required. Explanation is never read.
Game read_transcript(const fs::path& path, const Schema& schema);
std::string transcript_csv(const Game& game, const Schema& schema);

}  // namespace miva
