#pragma once

#include "eval/contest.h"

namespace miva {

// For each two entrants, the differences in their headline figures, with intervals and two-sided p-values from the same
// resamples of the games. A line without an answer counts as the fallback class, so that all have the same lines.
Grid paired_table(const Contest& contest);

}  // namespace miva
