#pragma once

#include <string_view>
#include <vector>

#include "eval/tables.h"

namespace miva {

// The paper's multimodal LLMs on "Ego4D" or "YouTube". Any other corpus has none.
std::vector<System> published_systems(std::string_view corpus);

}  // namespace miva
