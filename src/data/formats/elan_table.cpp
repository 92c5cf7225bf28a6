#include "data/formats/elan_table.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "data/formats/elan_tiers.h"
#include "data/formats/turns.h"
#include "data/timestamps.h"

namespace miva {
namespace {

std::vector<Csv::Row> elan_rows(std::string_view text) {
  const bool has_tabs = text.find('\t') != std::string_view::npos;
  std::vector<Csv::Row> rows;
  for (const TextLine& line : text_lines(text)) {
    if (line.text.starts_with('#') || line.text.starts_with("\"#")) continue;  // the names of its media
    Csv::Row& row = rows.emplace_back(line.number, has_tabs ? std::vector<std::string>() : csv_cells(line.text));
    if (!has_tabs) continue;
    for (const std::string_view cell : split(line.text, "\t")) {
      const bool is_quoted =
          line.text.starts_with('"') && cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"');
      row.cells.push_back(is_quoted ? replace_all(cell.substr(1, cell.size() - 2), "\"\"", "\"")
                                    : std::string(trim(cell)));
    }
  }
  return rows;
}

bool is_elan_time(const std::string& cell) { return clock_seconds(cell).has_value(); }
bool is_milliseconds(const std::string& cell) { return cell.find_first_of(":.,") == std::string::npos; }

double elan_seconds(const TextFile& file, const Csv::Row& row, size_t column) {
  const std::string cell = column < row.cells.size() ? row.cells[column] : "";
  const auto time = clock_seconds(cell);
  if (!time)
    refuse("{}, line {}: column {} is {}; expected a time, as in the first row", file.name, row.number, column + 1,
           quote(cell));
  return is_milliseconds(cell) ? *time / 1000 : *time;
}

// The tier, perhaps the participant and the annotator, then the start, the end and perhaps the duration, each in as
// many notations as were ticked, and then the text.
struct ElanLayout {
  size_t start = 0;
  size_t end = 0;
  size_t text = 0;
};

std::optional<ElanLayout> layout_of(const std::vector<std::string>& cells) {
  constexpr size_t kMostNames = 3;
  const auto notation = [](const std::string& cell) {
    return std::pair{std::ranges::count(cell, ':'), is_milliseconds(cell)};
  };
  auto start = std::ranges::find_if(cells, is_elan_time);
  if (start == cells.begin() || start == cells.end() || start > cells.begin() + kMostNames) return std::nullopt;
  const auto text = std::find_if_not(start, cells.end(), is_elan_time);
  // A participant may be called by a number. The third of three times is the duration.
  const auto seconds = [&](int at) { return clock_seconds(start[at]).value_or(0); };
  const auto alike =
      std::count_if(start, text, [&](const std::string& cell) { return notation(cell) == notation(*start); });
  const bool has_duration = text - start == 3 && std::abs(seconds(1) - seconds(0) - seconds(2)) < 0.01;
  if (text - start > 2 && (alike == 1 || (alike == text - start && !has_duration))) ++start;
  const auto end =
      std::find_if(start + 1, text, [&](const std::string& cell) { return notation(cell) == notation(*start); });
  if (end == text || text == cells.end() || clock_seconds(*end) < clock_seconds(*start)) return std::nullopt;
  const auto place = [&](auto cell) { return static_cast<size_t>(cell - cells.begin()); };
  return ElanLayout{place(start), place(end), place(text)};
}

// The first row may have no text, or a number for one.
std::optional<ElanLayout> find_layout(const std::vector<Csv::Row>& rows) {
  constexpr size_t kRowsTried = 3;
  if (rows.empty() || std::ranges::count_if(rows.front().cells, is_elan_time) < 2) return std::nullopt;
  for (size_t at = 0; at < std::min(rows.size(), kRowsTried); ++at) {
    if (const auto layout = layout_of(rows[at].cells)) return layout;
  }
  return std::nullopt;
}

bool has_tier_columns(const std::vector<Csv::Row>& rows) {
  return !rows.empty() && !rows.front().cells.empty() && rows.front().cells.front().starts_with("Begin Time - ");
}

std::vector<TierEntry> entries_by_column(const TextFile& file, const std::vector<Csv::Row>& rows) {
  const std::vector<std::string>& titles = rows.front().cells;
  const auto is_end = [](const std::string& title) { return title.starts_with("End Time - "); };
  const size_t end = std::ranges::any_of(titles, is_end) ? std::ranges::find_if(titles, is_end) - titles.begin() : 0;
  std::vector<TierEntry> entries;
  for (const Csv::Row& row : std::span(rows).subspan(1)) {
    for (size_t at = 0; at < std::min(titles.size(), row.cells.size()); ++at) {
      const std::string& title = titles[at];
      if (title.starts_with("Begin Time - ") || is_end(title) || title.starts_with("Duration - ") || title == "File" ||
          title == "File Path")
        continue;
      entries.push_back({.number = row.number,
                         .tier = title,
                         .start = elan_seconds(file, row, 0),
                         .end = elan_seconds(file, row, end),
                         .text = row.cells[at]});
    }
  }
  return entries;
}

}  // namespace

bool is_elan_table(const TextFile& file) {
  constexpr size_t kTop = 1 << 16;  // bytes
  const std::vector<Csv::Row> rows = elan_rows(std::string_view(file.text).substr(0, kTop));
  return has_tier_columns(rows) || find_layout(rows);
}

Sheet read_elan_table(const TextFile& file) {
  const std::vector<Csv::Row> rows = elan_rows(file.text);
  const auto layout = find_layout(rows);
  if (!layout) return tier_sheet(file, entries_by_column(file, rows), "line");
  std::vector<TierEntry> entries;
  std::optional<std::vector<std::string>> first_tail;  // after the text, the name of the file that was exported
  for (const Csv::Row& row : rows) {
    const std::vector tail(row.cells.begin() + static_cast<ptrdiff_t>(std::min(row.cells.size(), layout->text + 1)),
                           row.cells.end());
    if (!first_tail) first_tail = tail;
    if (tail != first_tail)
      refuse(
          "{}, line {}: the cells after the text are not those of the first row; export one file at a time, and put "
          "quotes around text that holds the separator",
          file.name, row.number);
    TierEntry entry{.number = row.number,
                    .start = elan_seconds(file, row, layout->start),
                    .end = elan_seconds(file, row, layout->end)};
    entry.tier = row.cells.front();
    if (layout->start > 1) entry.participant = row.cells[1];
    if (layout->text < row.cells.size()) entry.text = row.cells[layout->text];
    entries.push_back(std::move(entry));
  }
  // Whole numbers are milliseconds to ELAN, but in a table made by hand they may be seconds.
  constexpr double kShortestWord = 0.1;
  if (is_milliseconds(rows.front().cells[layout->start]) &&
      std::ranges::all_of(entries, [](const TierEntry& entry) { return entry.end - entry.start < kShortestWord; }))
    refuse(
        "{}: as ELAN's milliseconds, these times are too short for speech; add a header, such as Speaker, Start, End "
        "and Line",
        file.name);
  return tier_sheet(file, std::move(entries), "line");
}

}  // namespace miva
