#include "base/csv.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

constexpr size_t kRowsSearchedForHeader = 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Apostrophes already in front count too, so that guarding and unguarding undo each other.
bool needs_guard(std::string_view cell) {
  const size_t start = cell.find_first_not_of('\'');
  return start != std::string_view::npos && std::string_view("=+-@").find(cell[start]) != std::string_view::npos;
}

struct Parse {
  std::vector<Csv::Row> rows;
  std::vector<std::string_view> lines;  // the text of each row
  int broken_row = 0;                   // where a quoted cell starts that does not end as one, if any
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

Parse parse_rows(std::string_view text, char separator, size_t most_rows) {
  const std::string ends = {separator, '\r', '\n'};
  Parse result;
  int number = 1;
  for (size_t at = 0; at < text.size() && result.rows.size() < most_rows; ++at) {
    Csv::Row row{.number = number, .cells = {}};
    const size_t start = at;
    if (text.substr(at).starts_with(kByteOrderMark)) at += kByteOrderMark.size();  // of a file that was joined on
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
    if (std::ranges::any_of(row.cells, [](const std::string& cell) { return !cell.empty(); })) {
      result.rows.push_back(std::move(row));
      result.lines.push_back(text.substr(start, at - start));
    }
    if (text.substr(at).starts_with("\r\n")) ++at;
    ++number;
  }
  return result;
}

struct FoundHeader {
  std::vector<std::string> missing;
  char separator = ',';
  size_t row = 0;
  std::string_view line;
};

FoundHeader find_header(std::string_view text, const Csv::Header& header) {
  FoundHeader best{header.missing_from(Csv::Row())};
  for (const char separator : {',', ';', '\t'}) {
    const Parse top = parse_rows(text, separator, kRowsSearchedForHeader);
    for (size_t row = 0; row < top.rows.size(); ++row) {
      const FoundHeader found{header.missing_from(top.rows[row]), separator, row, top.lines[row]};
      if (found.missing.empty()) return found;
      if (found.missing.size() < best.missing.size()) best = found;
    }
  }
  return best;
}

// After a file that does not end in a line break, `cat` puts the next one's header at the end of its last row.
std::string with_headers_apart(std::string_view text, const FoundHeader& header) {
  const auto separators = std::ranges::count(header.line, header.separator);
  std::string apart;
  for (size_t at = 0; separators > 0 && (at = text.find(header.line)) != std::string_view::npos;) {
    std::string_view before = text.substr(0, at);
    if (before.ends_with(kByteOrderMark)) before.remove_suffix(kByteOrderMark.size());
    const std::string_view row = before.substr(before.find_last_of("\r\n") + 1);
    text.remove_prefix(at + header.line.size());
    const bool follows_a_row = row.ends_with('"') || std::ranges::count(row, header.separator) >= separators;
    const bool ends_the_line = text.starts_with('\r') || text.starts_with('\n');
    apart.append(before).append(follows_a_row && ends_the_line ? "\n" : "").append(header.line);
  }
  return apart.append(text);
}

// Many programs write tabs with no quoting at all, so a quotation that two lines open and close looks like one cell.
bool swallows_rows(const Csv::Row& row) {
  return std::ranges::any_of(row.cells, [](const std::string& cell) {
    return cell.find('\t', cell.find_first_of("\r\n")) != std::string::npos;
  });
}

// As `missing_from`, but quick enough to ask of every row. One title alone may well be a cell.
auto later_header_test(const Csv::Header& header) {
  std::map<std::string, size_t> column_of;
  for (size_t column = 0; column < header.columns.size(); ++column) {
    for (const std::string& title : header.columns[column]) column_of.emplace(snake_case(title), column);
  }
  column_of.erase("");
  return [column_of, wanted = header.columns.size()](const Csv::Row& row) {
    std::set<size_t> found;
    for (const std::string& cell : row.cells) {
      if (const auto title = column_of.find(snake_case(cell)); title != column_of.end()) found.insert(title->second);
    }
    return wanted > 1 && found.size() == wanted;
  };
}

Csv::Header header_of(const std::vector<std::string>& titles) {
  Csv::Header header;
  for (const std::string& title : titles) header.columns.push_back({title});
  return header;
}

}  // namespace

std::string_view Csv::Row::operator[](std::optional<size_t> column) const {
  return column ? std::string_view(cells.at(*column)) : std::string_view();
}

std::vector<std::string> Csv::Header::missing_from(const Row& row) const {
  std::vector<std::string> cells;
  std::ranges::transform(row.cells, std::back_inserter(cells), snake_case);
  std::vector<std::string> missing;
  for (const std::vector<std::string>& titles : columns) {
    const auto is_there = [&](const std::string& title) {
      return !title.empty() && std::ranges::count(cells, snake_case(title)) > 0;
    };
    if (std::ranges::none_of(titles, is_there)) missing.push_back(titles.front());
  }
  return missing;
}

std::vector<std::string> Csv::Header::missing_from(std::string_view text) const {
  return find_header(text, *this).missing;
}

Csv::Csv(std::string_view text, std::string name, const std::vector<std::string>& required)
    : Csv(parse(text, std::move(name), header_of(required))) {}

Csv Csv::parse(std::string_view text, std::string name, const Header& header) {
  Csv csv(std::move(name));
  const FoundHeader found = find_header(text, header);
  if (!found.missing.empty()) refuse("{} has no column {}; add it to the header row", csv.name_, one_of(found.missing));
  if (found.line.empty()) refuse("{} is empty; add a header row and some lines", csv.name_);
  const std::string apart = with_headers_apart(text, found);
  Parse whole = parse_rows(apart, found.separator, apart.size());
  std::vector<Row>& rows = whole.rows;
  constexpr const char* kCure = "quote the whole cell and double the quotes inside it";
  if (whole.broken_row != 0)
    refuse("{}, row {}: a cell opens with a quote and does not end with one; {}", csv.name_, whole.broken_row, kCure);
  if (const auto row = std::ranges::find_if(rows, swallows_rows); found.separator == '\t' && row != rows.end())
    refuse("{}: a quote runs over several rows; if it is a part of the text, {}", csv.place(*row), kCure);

  const auto is_header = later_header_test(header);
  for (auto start = rows.begin() + static_cast<ptrdiff_t>(found.row); start != rows.end();) {
    const auto end = std::find_if(start + 1, rows.end(), is_header);
    csv.add_part(*start, {start + 1, end});
    start = end;
  }
  return csv;
}

Csv::Csv(std::string name, std::vector<Row> header_and_rows, const char* unit) : name_(std::move(name)), unit_(unit) {
  add_part(header_and_rows.front(), std::span(header_and_rows).subspan(1));
}

Csv Csv::read(const fs::path& path, const std::vector<std::string>& required, const Encoding& encoding) {
  return {read_text(path, encoding), path.string(), required};
}

// Gives the column of each of the header's cells.
std::vector<size_t> Csv::add_columns(const Row& header) {
  std::vector<size_t> places;
  for (const std::string& title : header.cells) {
    if (title.empty() && places.size() == kMostColumns) continue;
    const size_t at = places.size();
    const bool is_spare = title.empty() && at < titles_.size() && titles_[at].empty();
    const size_t found = title.empty() ? (is_spare ? at : titles_.size()) : column(title).value_or(titles_.size());
    if (std::ranges::count(places, found) > 0)
      refuse("{}: two columns are called {}; rename one", place(header), quote(title));
    places.push_back(found);
    if (found < titles_.size()) continue;
    if (found == kMostColumns)
      refuse("{} has more than {} columns; remove those that miva does not read", name_, kMostColumns);
    titles_.push_back(title);
    columns_.push_back(snake_case(title));
  }
  return places;
}

void Csv::add_part(const Row& header, std::span<Row> rows) {
  const size_t before = columns_.size();
  const std::vector<size_t> places = add_columns(header);
  if (columns_.size() > before) {
    for (Row& row : rows_) row.cells.resize(columns_.size());
  }
  if (!rows.empty()) rows.front().opens_part = true;
  for (Row& row : rows) {
    if (row.cells == header.cells) continue;
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.empty()) continue;
    if (row.cells.size() > places.size()) {
      refuse("{}: {} cells under {} columns; put quotes around text that holds the separator", place(row),
             row.cells.size(), places.size());
    }
    std::vector<std::string> cells = std::exchange(row.cells, std::vector<std::string>(columns_.size()));
    for (size_t at = 0; at < cells.size(); ++at) row.cells[places[at]] = std::move(cells[at]);
    rows_.push_back(std::move(row));
  }
}

void Csv::append(Csv other) { add_part({.cells = other.titles_}, other.rows_); }

void Csv::merge_columns(size_t into, size_t from) {
  if (into == from ||
      std::ranges::any_of(rows_, [&](const Row& row) { return !row[into].empty() && !row[from].empty(); }))
    return;
  for (Row& row : rows_) {
    if (row[into].empty()) row.cells[into].swap(row.cells[from]);
  }
}

void Csv::remove_rows_without(size_t column) {
  std::erase_if(rows_, [&](const Row& row) { return row[column].empty(); });
}

std::optional<size_t> Csv::column(std::string_view name) const {
  const auto found = std::ranges::find(columns_, snake_case(name));
  if (found == columns_.end()) return std::nullopt;
  return found - columns_.begin();
}

std::string Csv::place(const Row& row) const {
  return fmt::format("{}{}, {} {}", name_, row.tab.empty() ? "" : ", sheet " + quote(row.tab), unit_, row.number);
}

void for_each_csv_row(std::string_view text, const std::string& name,
                      const std::function<void(const Csv::Row&)>& take) {
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
  char separator = std::ranges::max({',', ';', '\t'}, {}, [&](char c) { return std::ranges::count(first_line, c); });
  // A title may have a space in it, so only a row of values shows whether spaces are the separator.
  const std::string_view last_line = trim(text.substr(text.find_last_of("\r\n") + 1));
  if (first_line.find(separator) == std::string_view::npos && last_line.find(' ') != std::string_view::npos)
    separator = ' ';
  const std::string ends = {separator, '\r', '\n'};
  Csv::Row row{.number = 1};
  for (size_t at = 0; !text.empty() && at <= text.size(); ++at) {
    const std::optional<std::string> cell = next_cell(text, at, ends);
    if (!cell) refuse("{}, row {}: a cell opens with a quote and does not end with one; close it", name, row.number);
    row.cells.emplace_back(trim(*cell));
    if (at < text.size() && text[at] == separator) continue;
    if (text.substr(at).starts_with("\r\n")) ++at;
    take(row);
    row.cells.clear();
    ++row.number;
  }
}

std::vector<std::string> csv_cells(std::string_view line) {
  const Parse parsed = parse_rows(line, ',', 1);
  return parsed.rows.empty() ? std::vector<std::string>() : parsed.rows.front().cells;
}

std::string csv_row(const std::vector<std::string>& cells) {
  std::string row;
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string cell = (needs_guard(trim(cells[i])) ? "'" : "") + cells[i];
    if (i > 0) row += ',';
    row += cell.find_first_of(",;\t\"\r\n") == std::string::npos ? cell : '"' + replace_all(cell, "\"", "\"\"") + '"';
  }
  return row + '\n';
}

std::string csv_text(const std::vector<std::vector<std::string>>& rows) {
  std::string text;
  for (const auto& row : rows) text += csv_row(row);
  return text;
}

}  // namespace miva
