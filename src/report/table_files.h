#pragma once

#include <map>

#include "base/grid.h"

namespace miva {

struct TitledTable {
  std::string name;  // of its files
  std::string title;
  Grid grid;
  size_t label_columns = 1;
  Cells bold;
  std::string label;  // in LaTeX, if it is not `name`
};

// For a table whose rows are systems: with the best of each column in bold. A row does not compete if it knows more
// than the players did, is on other lines, or leaves lines out.
TitledTable ranked(TitledTable table);

// With only those of its figures that `columns` names, in that order, or whole if it has none of them. Its label
// columns stay unless some of those are named, and the first always does.
TitledTable with_columns(const TitledTable& table, const std::vector<std::string>& columns);

// NAME.md, NAME.csv and NAME.tex. Only the last goes by `columns`.
void add_table_files(const TitledTable& table, const std::vector<std::string>& columns,
                     std::map<std::string, std::string>& files);

}  // namespace miva
