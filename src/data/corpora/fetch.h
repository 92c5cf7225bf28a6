#pragma once

#include <string>

#include "base/files.h"

namespace miva {

// Downloads what `data` lacks of "mida", "werewolf-among-us", "benchmark" (both) or "diplomacy", and checks all of it
// by its games and line counts. Nothing is written to a folder that is already complete. MIVA_GITHUB_MIRROR stands in
// for raw.githubusercontent.com. "videos" is the benchmark and then its videos.
void fetch_corpus(const std::string& name, const fs::path& data);

}  // namespace miva
