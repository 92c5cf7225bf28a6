#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/files.h"
#include "data/video_settings.h"

namespace miva {

struct PersonOnScreen {
  int track = 0;
  double first_seconds = 0;  // through all the clips
  double last_seconds = 0;
  int detections = 0;
  std::array<double, 2> place{};  // the face's mean position, from 0 to 1 across and down
};

// The people in one game's clips, numbered as extraction with the same settings numbers them. The detector "auto"
// in `settings` becomes the one that ran.
std::vector<PersonOnScreen> find_people(const std::vector<fs::path>& clips, VideoSettings& settings,
                                        const std::optional<fs::path>& preview_file);

}  // namespace miva
