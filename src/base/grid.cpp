#include "base/grid.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace miva {

std::string markdown_table(const Grid& grid, size_t label_columns) {
  Grid cells = grid;
  std::vector<size_t> widths(grid.at(0).size(), 3);
  for (auto& row : cells) {
    row.resize(widths.size());
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = replace_all(row[i], "|", "\\|");
      const auto characters = std::ranges::count_if(row[i], [](char c) { return (c & 0xC0) != 0x80; });
      widths[i] = std::max(widths[i], static_cast<size_t>(characters));
    }
  }
  std::vector<std::string> rule;
  rule.reserve(widths.size());
  for (const size_t width : widths)
    rule.push_back(std::string(width - 1, '-') + (rule.size() < label_columns ? '-' : ':'));
  cells.insert(cells.begin() + 1, rule);

  std::string text;
  for (const auto& row : cells) {
    for (size_t i = 0; i < row.size(); ++i) {
      text +=
          i < label_columns ? fmt::format("| {:<{}} ", row[i], widths[i]) : fmt::format("| {:>{}} ", row[i], widths[i]);
    }
    text += "|\n";
  }
  return text;
}

}  // namespace miva
