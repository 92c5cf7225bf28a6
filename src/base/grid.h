#pragma once

#include <set>
#include <string>
#include <vector>

namespace miva {

// Rows of cells, the header first.
using Grid = std::vector<std::vector<std::string>>;

// An aligned Markdown table, which reads well in a terminal too. The first `label_columns` align left, the rest right.
std::string markdown_table(const Grid& grid, size_t label_columns = 1);

using Cells = std::set<std::pair<size_t, size_t>>;  // by row and column
std::string html_table(const Grid& grid, size_t label_columns, const Cells& bold = {});

// A whole table environment, for the packages booktabs and graphicx. One that is wider than the text is scaled down.
struct LatexStyle {
  std::string caption;
  std::string label;
  size_t label_columns = 1;
  Cells bold;
};
std::string latex_table(const Grid& grid, const LatexStyle& style);
std::string csv_table(const Grid& grid);

}  // namespace miva
