#pragma once

#include <functional>
#include <vector>

#include "data/game.h"

namespace miva {

struct FeatureScale {
  double mean = 0;
  double deviation = 1;
};

// The mean and standard deviation of each of `width` features over the lines that have them, leaving out NaN and wild
// values, such as a 9999 that stands for "missing".
std::vector<FeatureScale> measure_scales(const std::vector<Game>& games, size_t width,
                                         const std::function<std::vector<double>(const Line&)>& features);

}  // namespace miva
