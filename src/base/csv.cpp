#include "base/csv.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

constexpr size_t kRowsSearchedForHeader = 20;

// Apostrophes already in front count too, so that guarding and unguarding undo each other.
bool needs_guard(std::string_view cell) {
  const size_t start = cell.find_first_not_of('\'');
  return start != std::string_view::npos && std::string_view("=+-@").find(cell[start]) != std::string_view::npos;
}

struct Parse {
  std::vector<Csv::Row> rows;
  int broken_row = 0;  // where a quoted cell starts that does not end as one, if any
};

// Reads a quoted cell and moves `at` past it. Gives nothing if the quote never closes or text follows it.
std::optional<std::string> quoted_cell(std::string_view text, size_t& at, std::string_view ends) {
  std::string cell;
  for (++at; at < text.size(); ++at) {
    const bool is_quote = text[at] == '"';
    if (is_quote) ++at;
    if (is_quote && (at == text.size() || text[at] != '"')) {
      while (at < text.size() && text[at] == ' ') ++at;
      if (at < text.size() && ends.find(text[at]) == std::string_view::npos) return std::nullopt;
      return replace_all(cell, "\r\n", "\n");
    }
    cell += text[at];
  }
  return std::nullopt;
}

std::optional<std::string> next_cell(std::string_view text, size_t& at, std::string_view ends) {
  while (at < text.size() && text[at] == ' ') ++at;
  if (at < text.size() && text[at] == '"') return quoted_cell(text, at, ends);
  const size_t start = std::exchange(at, std::min(text.find_first_of(ends, at), text.size()));
  return std::string(text.substr(start, at - start));
}

Parse parse(std::string_view text, char separator, size_t most_rows) {
  const std::string ends = {separator, '\r', '\n'};
  Parse result;
  int number = 1;
  for (size_t at = 0; at < text.size() && result.rows.size() < most_rows; ++at) {
    Csv::Row row{.number = number, .cells = {}};
    for (;; ++at) {
      const std::optional<std::string> cell = next_cell(text, at, ends);
      if (!cell) {
        result.broken_row = row.number;
        return result;
      }
      const std::string_view value = trim(*cell);
      // Some spreadsheets pad each row to their 16,384 columns. What lies further out is refused by its count.
      if (row.cells.size() < Csv::kMostColumns || (row.cells.size() == Csv::kMostColumns && !value.empty()))
        row.cells.emplace_back(value.starts_with('\'') && needs_guard(value) ? value.substr(1) : value);
      if (at == text.size() || text[at] != separator) break;
    }
    if (text.substr(at).starts_with("\r\n")) ++at;
    ++number;
    if (std::ranges::any_of(row.cells, [](const std::string& cell) { return !cell.empty(); }))
      result.rows.push_back(std::move(row));
  }
  return result;
}

std::vector<std::string> missing_columns(const Csv::Row& row, std::vector<std::string> required) {
  std::erase_if(required, [&](const std::string& name) {
    return std::ranges::any_of(row.cells,
                               [&](const std::string& cell) { return snake_case(cell) == snake_case(name); });
  });
  return required;
}

}  // namespace

std::string_view Csv::Row::operator[](std::optional<size_t> column) const {
  return column ? std::string_view(cells.at(*column)) : std::string_view();
}

Csv::Csv(std::string_view text, std::string name, const std::vector<std::string>& required) : name_(std::move(name)) {
  if (text.find('\0') != std::string_view::npos) refuse("{} is not a text file; save it as CSV", name_);
  std::vector<std::string> fewest_missing = required;
  for (const char separator : {',', ';', '\t'}) {
    const Parse top = parse(text, separator, kRowsSearchedForHeader);
    for (size_t header = 0; header < top.rows.size(); ++header) {
      const auto missing = missing_columns(top.rows[header], required);
      if (missing.size() < fewest_missing.size()) fewest_missing = missing;
      if (!missing.empty()) continue;
      Parse whole = parse(text, separator, text.size());
      if (whole.broken_row != 0) {
        refuse(
            "{}, row {}: a cell opens with a quote and does not end with one; quote the whole cell and double the "
            "quotes inside it",
            name_, whole.broken_row);
      }
      keep_rows(std::move(whole.rows), header);
      return;
    }
  }
  throw MissingColumn(fmt::format("{} has no column {}; add it to the header row", name_, one_of(fewest_missing)));
}

Csv::Csv(std::string name, std::vector<Row> header_and_rows) : name_(std::move(name)), unit_("line") {
  keep_rows(std::move(header_and_rows), 0);
}

void Csv::keep_rows(std::vector<Row> rows, size_t header) {
  const auto is_empty = [](const std::string& cell) { return cell.empty(); };
  std::vector<std::string> titles = rows[header].cells;
  while (!titles.empty() && titles.back().empty()) titles.pop_back();
  if (titles.size() > kMostColumns)
    refuse("{} has more than {} columns; remove those that miva does not read", name_, kMostColumns);
  titles.resize(std::min(rows[header].cells.size(), kMostColumns));
  for (const std::string& title : titles) {
    if (!title.empty() && column(title)) {
      refuse("{}: two columns are called {}; rename one", place(rows[header]), quote(title));
    }
    columns_.push_back(snake_case(title));
  }
  titles_ = titles;
  for (size_t i = header + 1; i < rows.size(); ++i) {
    Row& row = rows[i];
    if (std::ranges::all_of(row.cells, is_empty) || row.cells == titles) continue;
    while (row.cells.size() > columns_.size() && row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() > columns_.size()) {
      refuse("{}: {} cells under {} columns; put quotes around text that holds the separator", place(row),
             row.cells.size(), columns_.size());
    }
    row.cells.resize(columns_.size());
    rows_.push_back(std::move(row));
  }
}

Csv Csv::read(const fs::path& path, const std::vector<std::string>& required) {
  return {read_text(path), path.string(), required};
}

std::optional<size_t> Csv::column(std::string_view name) const {
  const auto found = std::ranges::find(columns_, snake_case(name));
  if (found == columns_.end()) return std::nullopt;
  return found - columns_.begin();
}

std::string Csv::place(const Row& row) const { return fmt::format("{}, {} {}", name_, unit_, row.number); }

std::string csv_row(const std::vector<std::string>& cells) {
  std::string row;
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string cell = (needs_guard(trim(cells[i])) ? "'" : "") + cells[i];
    if (i > 0) row += ',';
    row += cell.find_first_of(",;\t\"\r\n") == std::string::npos ? cell : '"' + replace_all(cell, "\"", "\"\"") + '"';
  }
  return row + '\n';
}

}  // namespace miva
