#pragma once

#include <optional>
#include <vector>

#include "eval/comparison.h"
#include "vision/extract.h"

namespace miva {

// Scores runs on the dev and test games of their configs. Runs that differ only in their seed make one system.
// Without `data` or `video`, a run uses the folders that it was trained from.
Comparison evaluate_runs(const std::vector<fs::path>& runs, const std::optional<fs::path>& data, bool dev_only,
                         const VideoSource& video = {});

}  // namespace miva
