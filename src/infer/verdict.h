#pragma once

#include <vector>

#include "data/game.h"
#include "models/spec.h"

namespace miva {

// A model's probabilities for one line, in the order of its schema.
struct Verdict {
  std::vector<double> veracity;
  std::vector<double> strategies;
  std::string reasoning;
};

int decide_veracity(const Verdict& verdict, const std::vector<double>& class_offsets);
Label decide(const Verdict& verdict, const Thresholds& thresholds);

// The classes' probabilities, scaled as on dev.
std::vector<double> calibrated(const Verdict& verdict, const Calibration& calibration);

double log_odds(double of, double against);

// P(lie | the line is a truth or a lie)
double lie_score(double p_truth, double p_lie);

}  // namespace miva
