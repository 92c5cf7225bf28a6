#pragma once

#include <optional>
#include <vector>

#include "eval/comparison.h"

namespace miva {

// Scores runs on the dev and test games of their configs. Runs that differ only in their seed make one system.
Comparison evaluate_runs(const std::vector<fs::path>& runs, const std::optional<fs::path>& data, bool dev_only);

}  // namespace miva
