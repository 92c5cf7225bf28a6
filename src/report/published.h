#pragma once

#include <string_view>
#include <vector>

#include "base/grid.h"
#include "eval/summary.h"

namespace miva {

// The paper's multimodal LLMs on "Ego4D" or "YouTube". Any other corpus has none.
std::vector<System> published_systems(std::string_view corpus);

// GPT-4o-mini with other inputs: each kind of picture (the paper's Table 4), and less or more of the past (Table 5).
std::vector<System> published_by_picture(std::string_view corpus);
std::vector<System> published_by_time(std::string_view corpus);

Grid published_counts(std::string_view corpus);  // the rows of Table 1, without a header

}  // namespace miva
