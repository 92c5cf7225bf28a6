#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/files.h"

namespace miva {

class MissingColumn : public InputError {
 public:
  using InputError::InputError;
};

// A table with a header, as programs and spreadsheets save one: commas, semicolons or tabs, any line ending, and
// perhaps a title above the header or blank rows. Cells are trimmed, and `csv_row`'s guard is taken off.
class Csv {
 public:
  static constexpr size_t kMostColumns = 1000;

  struct Row {
    int number = 0;                  // as a spreadsheet counts
    std::vector<std::string> cells;  // one for each column

    std::string_view operator[](std::optional<size_t> column) const;  // empty for a column that is not there
  };

  // The header is the first row that has all of `required`.
  Csv(std::string_view text, std::string name, const std::vector<std::string>& required);
  // A table that was not stored as CSV, and whose rows are numbered as lines. Short rows are filled with empty cells.
  Csv(std::string name, std::vector<Row> header_and_rows);
  static Csv read(const fs::path& path, const std::vector<std::string>& required);

  std::optional<size_t> column(std::string_view name) const;            // whatever its case and spacing
  const std::vector<std::string>& columns() const { return columns_; }  // in snake case
  const std::vector<std::string>& titles() const { return titles_; }    // as written
  const std::vector<Row>& rows() const { return rows_; }
  std::string place(const Row& row) const;  // "game3.csv, row 41"

 private:
  void keep_rows(std::vector<Row> rows, size_t header);

  std::string name_;
  const char* unit_ = "row";
  std::vector<std::string> columns_;
  std::vector<std::string> titles_;
  std::vector<Row> rows_;
};

// One row with its line ending. A cell that a spreadsheet would run as a formula is guarded by an apostrophe.
std::string csv_row(const std::vector<std::string>& cells);

}  // namespace miva
