#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "base/output.h"
#include "eval/metrics.h"

namespace miva {

// Any system's answer for one line.
struct Prediction {
  Label label;
  std::vector<double> probabilities;  // of the classes, if it gives them
  std::string reasoning;
  std::string error;  // why it has no answer, if so
};

std::vector<Prediction> decide_all(const std::vector<Verdict>& verdicts, const Thresholds& thresholds);

// The benchmark's predictions CSV, followed by a probability for each class. `predictions` follow the games' lines, and
// the rows follow the files that the games came from.
std::string predictions_csv(const std::vector<Game>& games, const std::vector<Prediction>& predictions,
                            const Schema& schema, bool is_oracle = false);
std::string predictions_csv(const std::vector<Game>& games, const std::vector<Verdict>& verdicts,
                            const ModelSpec& spec);
extern const OutputKind kPredictionsFile;

struct Predictions {
  Answers answers;
  std::optional<std::string> track;  // if the file says that an oracle made it
  size_t errors = 0;                 // rows that were left out for their `error` cell, as the benchmark's runner does
  std::vector<Game> games;           // with every row, those too
  std::vector<Prediction> lines;     // following the games' lines
};

// The benchmark's classes and strategies, unless the file's columns name others.
Schema predictions_schema(const fs::path& path);

Predictions read_predictions(const fs::path& path, const Schema& schema);

// A line with an error is left out, or is given `fallback` and no strategy.
Answers make_answers(const std::vector<Game>& games, const std::vector<Prediction>& predictions, const Schema& schema,
                     std::optional<int> fallback = std::nullopt);

}  // namespace miva
