#include "train/feature_scales.h"

#include <algorithm>
#include <cmath>

namespace miva {
namespace {

double median(std::vector<double> values) {
  const auto middle = values.begin() + ((std::ssize(values) - 1) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

struct UsualRange {
  double centre = 0;
  double radius = INFINITY;
};

// Distances of 0 do not count, or a column that is mostly 0 would have no room for its 1s.
UsualRange range_of(const std::vector<double>& values) {
  constexpr double kUsualDistances = 30;  // about 20 standard deviations of a normal distribution
  if (values.empty()) return {};
  const double centre = median(values);
  std::vector<double> distances;
  for (const double value : values) {
    if (value != centre) distances.push_back(std::abs(value - centre));
  }
  return {centre, distances.empty() ? INFINITY : kUsualDistances * median(distances)};
}

// A stand-in for "missing" may fill most of a column, but it is only one of the column's different values.
UsualRange usual_range(std::vector<double> values) {
  const UsualRange of_all = range_of(values);
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  const UsualRange of_different = range_of(values);
  return std::abs(of_all.centre - of_different.centre) > of_different.radius ? of_different : of_all;
}

}  // namespace

std::vector<FeatureScale> measure_scales(const std::vector<Game>& games, size_t width,
                                         const std::function<std::vector<double>(const Line&)>& features) {
  const auto for_each_value = [&](size_t stride, const std::function<void(size_t, double)>& take) {
    for (size_t number = 0; const Game& game : games) {
      for (const Line& line : game.table.lines) {
        const std::vector<double> row = number++ % stride == 0 ? features(line) : std::vector<double>();
        for (size_t i = 0; row.size() == width && i < width; ++i) {
          if (std::isfinite(row[i])) take(i, row[i]);
        }
      }
    }
  };
  constexpr size_t kMostSampled = 4'000'000;  // values, since the features may not fit in memory
  std::vector<std::vector<double>> samples(width);
  for_each_value(1 + (count_lines(games) * width / kMostSampled),
                 [&](size_t i, double value) { samples[i].push_back(value); });
  std::vector<UsualRange> ranges;
  std::ranges::transform(samples, std::back_inserter(ranges), usual_range);

  // Summed as distances from the centre, or a large mean would round the deviation away.
  std::vector<double> counts(width);
  std::vector<double> sums(width);
  std::vector<double> squares(width);
  for_each_value(1, [&](size_t i, double value) {
    const double distance = value - ranges[i].centre;
    if (std::abs(distance) > ranges[i].radius) return;
    ++counts[i];
    sums[i] += distance;
    squares[i] += distance * distance;
  });
  std::vector<FeatureScale> scales(width);
  for (size_t i = 0; i < width; ++i) {
    if (counts[i] == 0) continue;
    const double shift = sums[i] / counts[i];
    const double variance = (squares[i] / counts[i]) - (shift * shift);
    constexpr double kLeastVariance = 1e-60;  // whose root a float still holds
    scales[i] = {ranges[i].centre + shift, variance > kLeastVariance ? std::sqrt(variance) : 1};
  }
  return scales;
}

}  // namespace miva
