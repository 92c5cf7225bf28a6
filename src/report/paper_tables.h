#pragma once

#include "eval/eval_set.h"
#include "report/table_files.h"

namespace miva {

// The paper's Tables 1 to 5 for these games, with `ours` below the published rows. One without rows is left out.
std::vector<TitledTable> paper_tables(const EvalSet& eval_set, const std::vector<System>& ours);

}  // namespace miva
