#include "report/table_files.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "eval/eval_set.h"

namespace miva {
namespace {

constexpr const char* kIntervalTitle = "95% interval";

bool competes(const TitledTable& table, size_t row) {
  return std::ranges::none_of(std::span(table.grid[row]).first(table.label_columns).subspan(1),
                              [](const std::string& cell) {
                                return track_named(split(cell, ":").front()) > Track::kPublic ||
                                       cell.ends_with(kAsBenchmarkScores) || cell.ends_with("indicative");
                              });
}

}  // namespace

TitledTable ranked(TitledTable table) {
  const Grid& grid = table.grid;
  const size_t games = std::ranges::find(grid[0], "Scored on") - grid[0].begin();
  for (size_t column = table.label_columns; column < grid[0].size(); ++column) {
    const std::string& title = grid[0][column];
    if (title == kIntervalTitle || title == "Games" || title == "Runs") continue;
    std::map<std::string, std::multimap<double, size_t>> rivals;  // by their games, and the best first
    for (size_t row = 1; row < grid.size(); ++row) {
      const auto value = parse_number(split(grid[row][column], " ").front());
      if (!value || !competes(table, row)) continue;
      rivals[games < grid[0].size() ? grid[row][games] : ""].emplace(title.ends_with("error") ? *value : -*value, row);
    }
    for (const auto& [scored_on, rows] : rivals) {
      for (const auto& [value, row] : rows) {
        if (rows.size() > 1 && value == rows.begin()->first) table.bold.emplace(row, column);
      }
    }
  }
  return table;
}

TitledTable with_columns(const TitledTable& table, const std::vector<std::string>& columns) {
  const std::vector<std::string>& titles = table.grid[0];
  const auto is_named = [&](const std::string& title) {
    return std::ranges::count(columns, snake_case(title), snake_case) > 0;
  };
  std::vector<size_t> figures;
  for (const std::string& wanted : columns) {
    const size_t column = std::ranges::find(titles, snake_case(wanted), snake_case) - titles.begin();
    if (column < table.label_columns || column == titles.size() || titles[column].ends_with(kIntervalTitle)) continue;
    figures.push_back(column);
    if (column + 1 < titles.size() && titles[column + 1].ends_with(kIntervalTitle) && is_named(kIntervalTitle))
      figures.push_back(column + 1);
  }
  if (figures.empty()) return table;
  const bool names_labels = std::ranges::any_of(std::span(titles).first(table.label_columns), is_named);
  std::vector<size_t> kept = {0};
  for (size_t column = 1; column < table.label_columns; ++column) {
    const bool gives_track =
        std::ranges::any_of(table.grid, [&](const auto& row) { return track_named(row[column]) > Track::kPublic; });
    if (!names_labels || is_named(titles[column]) || gives_track || titles[column] == "Games") kept.push_back(column);
  }
  TitledTable narrow{table.name, table.title, {}, kept.size()};
  kept.insert(kept.end(), figures.begin(), figures.end());
  for (const std::vector<std::string>& row : table.grid) {
    std::vector<std::string>& cells = narrow.grid.emplace_back();
    for (const size_t column : kept) cells.push_back(row[column]);
  }

  for (size_t column = 0; column < kept.size(); ++column) {
    for (size_t row = 1; row < table.grid.size(); ++row) {
      if (table.bold.contains({row, kept[column]})) narrow.bold.emplace(row, column);
    }
  }
  return narrow;
}

void add_table_files(const TitledTable& table, const std::vector<std::string>& columns,
                     std::map<std::string, std::string>& files) {
  files[table.name + ".md"] = replace_all(markdown_table(table.grid, table.label_columns), "<", "\\<");
  files[table.name + ".csv"] = csv_table(table.grid);
  const TitledTable shown = with_columns(table, columns);
  const std::string caption =
      table.title + (shown.bold.empty() ? "." : ". In bold is the best of the comparable rows.");
  files[table.name + ".tex"] = latex_table(
      shown.grid, {caption, table.label.empty() ? table.name : table.label, shown.label_columns, shown.bold});
}

}  // namespace miva
