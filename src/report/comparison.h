#pragma once

#include <string>

#include "eval/eval_set.h"

namespace miva {

std::string comparison_text(const Comparison& comparison);    // Markdown
std::string comparison_digest(const Comparison& comparison);  // one table, with a row for each system
Json comparison_json(const Comparison& comparison);

}  // namespace miva
