#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace miva {

// A table with a header, as programs and spreadsheets save one: commas, semicolons or tabs, any line ending, and
// perhaps a title above the header or blank rows. Cells are trimmed, and `csv_row`'s guard is taken off.
class Csv {
 public:
  struct Row {
    int number = 0;                  // as a spreadsheet counts
    std::vector<std::string> cells;  // one for each column

    std::string_view operator[](std::optional<size_t> column) const;  // empty for a column that is not there
  };

  // The header is the first row that has all of `required`.
  Csv(std::string_view text, std::string name, const std::vector<std::string>& required);
  static Csv read(const fs::path& path, const std::vector<std::string>& required);

  std::optional<size_t> column(std::string_view name) const;  // whatever its case and spacing
  const std::vector<Row>& rows() const { return rows_; }
  std::string place(const Row& row) const;  // "game3.csv, row 41"

 private:
  void keep_rows(std::vector<Row> rows, size_t header);

  std::string name_;
  std::vector<std::string> columns_;
  std::vector<Row> rows_;
};

// One row with its line ending. A cell that a spreadsheet would run as a formula is guarded by an apostrophe.
std::string csv_row(const std::vector<std::string>& cells);

}  // namespace miva
