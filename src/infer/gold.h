#pragma once

#include "base/grid.h"
#include "eval/eval_set.h"

namespace miva {

// The games and labels that a config or a run has, for other people's systems to learn from and be scored on.
struct CorpusChoice {
  std::optional<fs::path> data;
  // A config, or a run folder. Without one, `data` is the benchmark if it holds that, and else games of the user's own.
  std::optional<fs::path> config;
  std::vector<std::string> settings;
};

Grid exported_lines(const CorpusChoice& choice);                                    // see `line_table`
std::vector<EvalSet> gold_sets(const CorpusChoice& choice, bool dev_only = false);  // without submissions

}  // namespace miva
