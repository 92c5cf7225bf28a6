#pragma once

#include <string>
#include <vector>

#include "data/formats/feature_table.h"
#include "data/game.h"

namespace miva {

// A vector for each line: its own row, or the mean of the time-stamped rows that lie within it. It is empty for a line
// of which nothing was measured. `place` names the features' file in errors.
std::vector<std::vector<float>> align_features(const FeatureTable& features, const Table& table,
                                               const std::string& place);

}  // namespace miva
