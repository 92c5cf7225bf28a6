#pragma once

#include <vector>

#include "media/extract.h"
#include "train/distributed/ranks.h"

namespace miva {

// Each rank extracts some of the games into `source.features`, and all get the coverage of all.
Coverage extract_over_ranks(const std::vector<Game>& games, VideoSource source, VideoSettings& settings, Ranks& ranks);

}  // namespace miva
