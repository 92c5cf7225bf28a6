#pragma once

#include <optional>
#include <vector>

#include "eval/eval_set.h"
#include "media/extract.h"
#include "report/charts.h"

namespace miva {

// The runs' answers to their dev and test games, of whatever corpora. See `evaluate_runs`.
std::vector<EvalSet> predict_eval_sets(const std::vector<fs::path>& runs, const std::optional<fs::path>& data,
                                       bool dev_only, const VideoSource& video = {}, const std::string& encoding = "");

std::vector<Curve> read_curves(const std::vector<fs::path>& runs);

// Scores runs on the dev and test games of their configs, and refuses a game that a run or its ancestors have seen.
// Runs that differ only in their seed make one system, and so do the folds of a cross-validation, whose held-out
// answers are pooled in place of dev. Without `data` or `video`, a run uses the folders that it was trained from.
Comparison evaluate_runs(const std::vector<fs::path>& runs, const std::optional<fs::path>& data, bool dev_only,
                         const VideoSource& video = {}, const std::string& encoding = "");

}  // namespace miva
