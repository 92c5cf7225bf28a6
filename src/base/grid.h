#pragma once

#include <string>
#include <vector>

namespace miva {

// Rows of cells, the header first.
using Grid = std::vector<std::vector<std::string>>;

// An aligned Markdown table, which reads well in a terminal too. The first `label_columns` align left, the rest right.
std::string markdown_table(const Grid& grid, size_t label_columns = 1);

std::string html_table(const Grid& grid, size_t label_columns);
std::string latex_table(const Grid& grid, size_t label_columns);  // a tabular, for the booktabs package
std::string csv_table(const Grid& grid);

}  // namespace miva
