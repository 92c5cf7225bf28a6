#include "data/verdict.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace miva {

int decide_veracity(const Verdict& verdict, const std::vector<double>& class_offsets) {
  const auto weighted = [&](int i) {
    return verdict.veracity[i] * (class_offsets.empty() ? 1 : std::exp(class_offsets[i]));
  };
  return std::ranges::max(std::views::iota(0, static_cast<int>(verdict.veracity.size())), {}, weighted);
}

Label decide(const Verdict& verdict, const Thresholds& thresholds) {
  Strategies strategies;
  for (size_t i = 0; i < verdict.strategies.size(); ++i) {
    strategies.push_back(verdict.strategies[i] > (thresholds.strategies.empty() ? 0.5 : thresholds.strategies[i]));
  }
  return {decide_veracity(verdict, thresholds.class_offsets), strategies};
}

double log_odds(double of, double against) { return std::log((of + 1e-30) / (against + 1e-30)); }

std::vector<double> calibrated(const Verdict& verdict, const Calibration& calibration) {
  const std::vector<double>& p = verdict.veracity;
  const double lie = calibration.lie.probability(log_odds(p[kLie], p[kTruth]));
  if (p.size() <= kNeutral) return {1 - lie, lie};
  const double claim = calibration.claim.probability(log_odds(p[kTruth] + p[kLie], p[kNeutral]));
  return {claim * (1 - lie), claim * lie, 1 - claim};
}

std::string reasoning_of(const Verdict& verdict, const Thresholds& thresholds, const Schema& schema) {
  const int decided = decide_veracity(verdict, thresholds.class_offsets);
  std::vector<std::string> parts = {verdict.claims};
  if (decided != kNeutral) parts.push_back(verdict.evidence);
  if (decided == kNeutral)
    parts.emplace_back(verdict.claims.empty() ? "no checkable claim" : "not taken for checkable");
  const std::vector<double> shown = calibrated(verdict, thresholds.calibration);
  if (const auto likeliest = std::ranges::max_element(shown) - shown.begin(); shown[likeliest] > shown[decided]) {
    parts.push_back(fmt::format("{} by the threshold from dev, though {} is likelier ({:.2f} against {:.2f})",
                                schema.classes[decided], schema.classes[likeliest], shown[likeliest], shown[decided]));
  }
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "; "));
}

double lie_score(double p_truth, double p_lie) { return p_truth + p_lie > 0 ? p_lie / (p_truth + p_lie) : 0.5; }

}  // namespace miva
