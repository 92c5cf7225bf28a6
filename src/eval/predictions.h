#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "eval/metrics.h"

namespace miva {

// The benchmark's predictions CSV, followed by a probability for each class. `verdicts` follow the games' lines.
std::string predictions_csv(const std::vector<Game>& games, const std::vector<Verdict>& verdicts,
                            const ModelSpec& spec);

struct Predictions {
  Answers answers;
  std::optional<std::string> track;  // if the file says that an oracle made it
  size_t errors = 0;                 // rows that were left out for their `error` cell, as the benchmark's runner does
};

Predictions read_predictions(const fs::path& path, const Schema& schema);

}  // namespace miva
