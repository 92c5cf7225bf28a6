#pragma once

#include "eval/eval_set.h"

namespace miva {

// Predictions that name their lines by game_id and line_id, as `line_table` does, and need no gold labels of their own.

// A file that has labels too is taken at its word only where we have no gold.
bool goes_by_line_id(const fs::path& path, const std::string& encoding, bool has_gold);

// Its answers to each of the sets that it has a row for, by the set's number. A line without a row is unanswered.
std::map<size_t, Predictions> answers_by_line_id(const fs::path& path, const std::vector<EvalSet>& eval_sets,
                                                 const std::string& encoding);

}  // namespace miva
