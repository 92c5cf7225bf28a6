#pragma once

#include "base/grid.h"
#include "eval/eval_set.h"

namespace miva {

struct PaperTable {
  std::string name;  // of its files
  std::string title;
  Grid grid;
  size_t label_columns = 1;
};

// The paper's Tables 1 to 5 for these games, with `ours` below the published rows. One without rows is left out.
std::vector<PaperTable> paper_tables(const EvalSet& eval_set, const std::vector<System>& ours);

}  // namespace miva
