#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/files.h"

namespace miva {

// A table with a header, as programs and spreadsheets save one: commas, semicolons or tabs, any line ending, and
// perhaps a title above the header or blank rows. Tables that were joined with `cat` are one, each part under its own
// header. Cells are trimmed, and `csv_row`'s guard is taken off.
class Csv {
 public:
  static constexpr size_t kMostColumns = 1000;

  struct Row {
    int number = 0;                  // as a spreadsheet counts
    std::vector<std::string> cells;  // one for each column
    std::string tab;                 // of a workbook that has several
    bool opens_part = false;         // it is the first under a header

    std::string_view operator[](std::optional<size_t> column) const;  // empty for a column that is not there
  };

  // The columns that make a row the header, each with all the titles that it may have.
  struct Header {
    std::vector<std::vector<std::string>> columns;

    std::vector<std::string> missing_from(const Row& row) const;
    std::vector<std::string> missing_from(std::string_view text) const;  // from the row at its top that comes nearest
  };

  Csv(std::string_view text, std::string name, const std::vector<std::string>& required);
  static Csv parse(std::string_view text, std::string name, const Header& header);
  static Csv read(const fs::path& path, const std::vector<std::string>& required,
                  const Encoding& encoding = std::nullopt);
  // A table that was not stored as CSV. Short rows are filled with empty cells. `unit` is what their numbers count.
  Csv(std::string name, std::vector<Row> header_and_rows, const char* unit = "line");

  void append(Csv other);  // its columns go by their titles
  void remove_rows_without(size_t column);
  void merge_columns(size_t into, size_t from);  // unless a row has both

  std::optional<size_t> column(std::string_view name) const;            // whatever its case and spacing
  const std::vector<std::string>& columns() const { return columns_; }  // in snake case
  const std::vector<std::string>& titles() const { return titles_; }    // as written
  const std::vector<Row>& rows() const { return rows_; }
  const std::string& name() const { return name_; }
  std::string place(const Row& row) const;  // "game3.csv, row 41"

 private:
  explicit Csv(std::string name) : name_(std::move(name)) {}
  std::vector<size_t> add_columns(const Row& header);
  void add_part(const Row& header, std::span<Row> rows);

  std::string name_;
  const char* unit_ = "row";
  std::vector<std::string> columns_;
  std::vector<std::string> titles_;
  std::vector<Row> rows_;
};

// For a table that may be too large or too wide to be a `Csv`: hands over each row as it is, blank ones too.
void for_each_csv_row(std::string_view text, const std::string& name, const std::function<void(const Csv::Row&)>& take);

std::vector<std::string> csv_cells(std::string_view line);  // none, if a quote is left open

// One row with its line ending. A cell that a spreadsheet would run as a formula is guarded by an apostrophe.
std::string csv_row(const std::vector<std::string>& cells);
std::string csv_text(const std::vector<std::vector<std::string>>& rows);

}  // namespace miva
