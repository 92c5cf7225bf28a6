#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/formats/sheet.h"

namespace miva {

struct RowTime {
  std::string text;  // as written, where that reads the same without its column and the corpus's keys; else MM:SS
  std::optional<double> start;
  std::optional<double> end;
  bool is_dated = false;  // then these count from 1970
};

// For each row. Only a whole column shows its unit, or that a spreadsheet has rewritten it. Refuses one that leaves
// this in doubt.
std::vector<RowTime> read_times(const Sheet& sheet, const FileOptions& options);

}  // namespace miva
