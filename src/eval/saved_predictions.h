#pragma once

#include "eval/eval_set.h"

namespace miva {

// A predictions CSV for each set, system and seed, by a name for its file. Each row ends in its line_id.
std::map<std::string, std::string> predictions_files(const std::vector<EvalSet>& eval_sets);

}  // namespace miva
