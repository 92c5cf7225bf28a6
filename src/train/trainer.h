#pragma once

#include <optional>

#include "train/config.h"
#include "vision/extract.h"

namespace miva {

struct TrainRequest {
  Config config;
  std::optional<fs::path> data;
  fs::path out;
  bool overwrite = false;
  VideoSource video;
};

// Trains, and leaves the epoch that did best on dev in `out`. Returns the run's summary.
Json train(const TrainRequest& request);

}  // namespace miva
