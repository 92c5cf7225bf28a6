#pragma once

#include <vector>

#include "base/json.h"

namespace miva {

// sweep.json. docs/formats.md has its keys.
constexpr Format kSweepFormat{"miva-sweep", 2};

Json read_sweep(const fs::path& folder);  // one with no points, if there is none

// `points`, after those of `earlier` that have none of their runs. Unless they were `retrained`, an earlier point with
// more seeds stands for one of `points`.
Json merge_sweeps(const Json& earlier, const Json& points, bool retrained);

std::string sweep_text(const Json& sweep);

// Each sweep's folder among `folders` is replaced by its runs.
std::vector<fs::path> expand_sweeps(const std::vector<fs::path>& folders);

}  // namespace miva
