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
Scaling fit_scaling(const std::vector<Sample>& samples, bool with_slope) {
  constexpr int kSteps = 500;
  constexpr double kPull = 1;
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
    const double change = with_slope ? -((ones * by_slope) - (x * by_shift)) / ((xx * ones) - (x * x)) : 0;
    scaling = {scaling.slope + change, scaling.shift - ((by_shift + (x * change)) / ones)};
  }
  return scaling;
}

// Whether what happened had the higher scores by more than a standard error, by the sum of its ranks.
bool shows_order(std::vector<Sample> samples) {
  std::ranges::sort(samples, {}, &Sample::log_odds);
  const auto all = static_cast<double>(samples.size());
  double happened = 0;
  double ranks = 0;
  for (const Sample& sample : samples) {
    if (!sample.happened) continue;
    const auto ties = std::ranges::equal_range(samples, sample.log_odds, {}, &Sample::log_odds);
    ranks += static_cast<double>(ties.begin() - samples.begin()) + (static_cast<double>(ties.size() + 1) / 2);
    ++happened;
  }
  return ranks - (happened * (all + 1) / 2) > std::sqrt(happened * (all - happened) * (all + 1) / 12);
}

// Where dev cannot show that the scores mean anything, the best slope is about 0 and would give every line the same
// probability. That is more often dev's fault than the model's, so then only the shift is fitted.
Scaling fit(const std::vector<Sample>& samples) {
  const Scaling scaling = fit_scaling(samples, /*with_slope=*/shows_order(samples));
  return scaling.slope > 0 ? scaling : fit_scaling(samples, /*with_slope=*/false);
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
