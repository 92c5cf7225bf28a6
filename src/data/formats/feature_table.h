#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "data/schema.h"

namespace miva {

struct FeatureRow {
  std::vector<float> values;    // NaN where one was not measured
  std::optional<double> start;  // seconds
  std::optional<double> end;
  std::string speaker;
  std::string text;  // of its line, if it says
  int number = 0;    // as a spreadsheet counts, or from 1 in an array
};

// One game's features, as the user's own tools wrote them.
struct FeatureTable {
  std::vector<std::string> names;  // empty if its columns have none
  size_t width = 0;
  std::vector<FeatureRow> rows;
  std::vector<std::string> passed_over;  // columns of bookkeeping and of labels
};

// A .csv, .npy or .safetensors file. `columns` chooses among named columns, in its order; * stands for any letters.
FeatureTable read_feature_table(const fs::path& path, const std::vector<std::string>& columns, const Schema& schema);

// The same for the text of a CSV file, which `place` names in errors.
FeatureTable parse_feature_csv(std::string_view text, const std::string& place, const std::vector<std::string>& columns,
                               const Schema& schema);

}  // namespace miva
