#pragma once

#include <vector>

#include "base/files.h"
#include "data/game.h"
#include "data/schema.h"

namespace miva {

// A Werewolf Among Us split: a JSON list of games with their dialogue, strategy labels and records. It has no veracity.
std::vector<Game> read_split_file(const fs::path& path, const Schema& schema);

}  // namespace miva
