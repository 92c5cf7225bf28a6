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

// A sweep's runs, each with its settings if the sweep has several; or else the folder itself.
std::vector<std::pair<fs::path, std::string>> runs_in(const fs::path& folder);

}  // namespace miva
