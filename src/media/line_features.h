#pragma once

#include <map>

#include "data/seating.h"
#include "media/speakers.h"
#include "media/windows.h"
#include "models/encoders/image_encoder.h"

namespace miva {

// Turns each line's window, in the order of the lines, into its features. docs/video.md lists them.
class LineDescriber {
 public:
  LineDescriber(const Roster& roster, SeatMap seat_map, VideoSettings settings, const ImageEncoder& encoder);

  LineFeatures describe(const Line& line, const Window& window);

 private:
  struct Past {
    Average face;
    Average body;
  };

  std::vector<float> embed(const std::vector<cv::Mat>& crops) const;

  VideoSettings settings_;
  const ImageEncoder* encoder_;
  Seating seating_;
  SpeakerMatcher matcher_;
  std::map<int, Past> pasts_;  // by track, or by seat for whole frames
};

}  // namespace miva
