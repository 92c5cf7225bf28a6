#pragma once

#include <optional>
#include <vector>

#include "eval/eval_set.h"
#include "eval/submitted_files.h"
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
  std::map<fs::path, std::string> names;  // the user's own, for some of the runs
  std::vector<SubmittedFile> files;
  std::optional<fs::path> config;  // see `CorpusChoice`; for files without gold labels, if there is no run
  std::vector<fs::path> games;     // transcripts or folders, each a set for the runs to judge in place of their own
};

// A set for each of `EvalRequest::games`. Refuses labelled games that a model has `seen`.
std::vector<TestSet> read_other_games(const std::vector<fs::path>& inputs, const Schema& schema, const Lineage& seen,
                                      const std::string& encoding = "");

// The runs' answers to their dev and test games, of whatever corpora, and beside them those of the files. It refuses a
// game that a run or its ancestors have seen. Runs that differ only in their seed make one system, and so do the folds
// of a cross-validation, whose held-out answers are pooled in place of dev.
std::vector<EvalSet> predict_eval_sets(const EvalRequest& request);

Comparison compare_systems(const std::vector<EvalSet>& eval_sets);  // refuses sets of different kinds
std::vector<Curve> read_curves(const EvalRequest& request);

// The figures of runs of several corpora, on their test games or their pooled folds.
std::vector<CorpusResults> evaluate_corpora(const EvalRequest& request);

}  // namespace miva
