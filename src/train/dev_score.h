#pragma once

#include <vector>

#include "eval/metrics.h"
#include "infer/predictor.h"
#include "train/distributed/ranks.h"

namespace miva {

struct DevScore {
  Thresholds thresholds;
  Figures argmax;
  Figures tuned;
};

// Each rank predicts some of the games, and all get the same score. Nothing if a probability is not a number.
std::optional<DevScore> score_dev(const Predictor& predictor, const std::vector<Game>& dev, Ranks& ranks);

double strategy_f1(const Figures& figures);  // 0 for a corpus without strategies

// What early stopping watches: both tasks count.
inline double merit(const Figures& tuned) { return tuned.at("veracity.macro_f1") + strategy_f1(tuned); }

}  // namespace miva
