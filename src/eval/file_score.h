#pragma once

#include "base/json.h"
#include "data/track.h"
#include "eval/eval_set.h"
#include "eval/summary.h"

namespace miva {

// Anyone's predictions CSV, scored on its own gold labels.
struct FileScore {
  Schema schema;
  Summary summary;
  Summary answered;  // by the benchmark's convention, which leaves out what is unanswered
  size_t rows = 0;
  size_t errors = 0;
  size_t unanswered = 0;
  std::optional<Track> track;
  std::string caveat;  // how the file differs from the benchmark, if it has games by the names of its test games
};

FileScore score_file(const fs::path& path, const std::string& encoding = "");
Json score_json(const FileScore& score);  // the benchmark's metrics JSON

// A file that goes by line_id, on each of the `gold` sets that it has rows for.
using SplitScores = std::vector<std::pair<std::string, FileScore>>;
SplitScores score_file_on(const fs::path& path, const std::vector<EvalSet>& gold, const std::string& encoding);
Json score_json(const SplitScores& scores);

}  // namespace miva
