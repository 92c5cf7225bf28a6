#pragma once

#include <optional>
#include <vector>

#include "eval/eval_set.h"
#include "report/charts.h"
#include "report/corpora.h"
#include "runs/modality_sources.h"

namespace miva {

// Without `data` or `sources`, a run uses the folders that it was trained from.
struct EvalRequest {
  std::vector<fs::path> runs;
  std::optional<fs::path> data;
  bool dev_only = false;
  ModalitySources sources;
  std::string encoding;
  bool with_ablations = false;  // see `Submission::without`
  Precision precision = Precision::kFloat32;
};

// The runs' answers to their dev and test games, of whatever corpora. See `evaluate_runs`.
std::vector<EvalSet> predict_eval_sets(const EvalRequest& request);

std::vector<Curve> read_curves(const std::vector<fs::path>& runs);

// Scores runs on the dev and test games of their configs, and refuses a game that a run or its ancestors have seen.
// Runs that differ only in their seed make one system, and so do the folds of a cross-validation, whose held-out
// answers are pooled in place of dev.
Comparison evaluate_runs(const EvalRequest& request);

// The same for runs of several corpora, on their test games or their pooled folds.
std::vector<CorpusResults> evaluate_corpora(const EvalRequest& request);

}  // namespace miva
