#include "eval/calibration.h"

#include <algorithm>
#include <cmath>

namespace miva {
namespace {

struct Sample {
  double log_odds;
  bool happened;
};

// Steps by a bound on the curvature (Boehning's), which unlike Newton's never overshoots. A weak pull towards no change
// keeps the answer finite when the two kinds can be told apart perfectly.
Scaling fit(const std::vector<Sample>& samples) {
  constexpr int kSteps = 500;
  constexpr double kPull = 1;
  constexpr double kLeastSlope = 0.02;
  double xx = kPull;
  double x = 0;
  double ones = kPull;
  for (const Sample& sample : samples) {
    xx += sample.log_odds * sample.log_odds / 4;
    x += sample.log_odds / 4;
    ones += 0.25;
  }
  Scaling scaling;
  for (int step = 0; step < kSteps; ++step) {
    double by_slope = kPull * (scaling.slope - 1);
    double by_shift = kPull * scaling.shift;
    for (const Sample& sample : samples) {
      const double error = scaling.probability(sample.log_odds) - (sample.happened ? 1 : 0);
      by_slope += error * sample.log_odds;
      by_shift += error;
    }
    const double slope =
        std::max(kLeastSlope, scaling.slope - (((ones * by_slope) - (x * by_shift)) / ((xx * ones) - (x * x))));
    scaling = {slope, scaling.shift - ((by_shift + (x * (slope - scaling.slope))) / ones)};
  }
  return scaling;
}

}  // namespace

Calibration fit_calibration(const Labels& gold, const std::vector<Verdict>& verdicts) {
  std::vector<Sample> claims;
  std::vector<Sample> lies;
  for (size_t i = 0; i < gold.size(); ++i) {
    const auto truth = gold[i].veracity;
    const std::vector<double>& p = verdicts[i].veracity;
    if (!truth) continue;
    if (p.size() > kNeutral) claims.push_back({log_odds(p[kTruth] + p[kLie], p[kNeutral]), *truth != kNeutral});
    if (*truth != kNeutral) lies.push_back({log_odds(p[kLie], p[kTruth]), *truth == kLie});
  }
  return {fit(claims), fit(lies)};
}

}  // namespace miva
