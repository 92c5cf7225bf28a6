#pragma once

#include <string>
#include <vector>

#include "base/csv.h"
#include "base/files.h"
#include "base/grid.h"
#include "base/output.h"
#include "data/track.h"
#include "eval/metrics.h"

namespace miva {

// Any system's answer for one line.
struct Prediction {
  Label label;
  std::vector<double> probabilities;  // of the classes, if it gives them
  std::string reasoning;
  std::string error;            // why it has no answer, if so
  std::vector<Belief> beliefs;  // see `Verdict`
};

std::vector<Prediction> decide_all(const std::vector<Verdict>& verdicts, const Thresholds& thresholds,
                                   const Schema& schema);

// For each row of the predictions, which line it is of, counted through all the games. The rows follow the files that
// the games came from, where games may be interleaved.
std::vector<size_t> row_order(const std::vector<Game>& games);

// The benchmark's predictions CSV, followed by a probability for each class. `predictions` follow the games' lines.
// Any track but the public one is named in a last column.
Grid predictions_grid(const std::vector<Game>& games, const std::vector<Prediction>& predictions, const Schema& schema,
                      Track track);
std::string predictions_csv(const std::vector<Game>& games, const std::vector<Prediction>& predictions,
                            const Schema& schema, Track track = Track::kPublic);

extern const OutputKind kPredictionsFile;

// Refuses to replace predictions for these games in which someone has added or corrected labels.
void refuse_to_lose_labels(const OutputFile& out, const std::vector<Game>& games, const Schema& schema);

struct Predictions {
  std::optional<Track> track;  // the highest that the file names
  std::vector<Game> games;
  std::vector<Prediction> lines;  // following the games' lines
};

// The benchmark's classes and strategies, unless the file's columns name others.
Schema predictions_schema(const fs::path& path, const std::string& encoding = "");

Predictions read_predictions(const fs::path& path, const Schema& schema);

Prediction read_prediction(const Csv& csv, const Csv::Row& row, const Schema& schema);

// Of every line. One with an error has no answer.
Answers make_answers(const std::vector<Game>& games, const std::vector<Prediction>& predictions);

// As the benchmark's own runner scores: without the lines that have an error, and without the strategies of a line that
// gives none. It flatters a system that passes over its hard lines.
Answers answered_only(const Answers& answers);

// The lines with a gold label that this leaves out, wholly or in part.
size_t count_unanswered_lines(const Answers& answers);

}  // namespace miva
