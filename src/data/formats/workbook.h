#pragma once

#include "base/csv.h"

namespace miva {

// An .xlsx file, with each cell as a spreadsheet would save it in a CSV.
struct Worksheet {
  std::string name;
  std::vector<Csv::Row> rows;
};

std::vector<Worksheet> open_workbook(std::string_view bytes, const std::string& name);  // its visible sheets

}  // namespace miva
