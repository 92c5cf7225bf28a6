#pragma once

#include <map>
#include <opencv2/core/mat.hpp>
#include <opencv2/videoio.hpp>
#include <optional>

#include "base/files.h"

namespace miva {

struct Frame {
  double seconds = 0;  // from the clip's first frame
  cv::Mat image;       // BGR and upright; never written to again
};

// Reads a video or a folder of frames once, in order. It never seeks, which goes wrong at variable frame rates.
class FrameReader {
 public:
  FrameReader(const fs::path& path, double samples_per_second);

  // The first frame in each 1 / samples_per_second of the clip. Nothing at its end, or where it cannot be read.
  std::optional<Frame> next();

  bool is_video() const { return is_video_; }
  double share_read() const;  // roughly; 0 if the length is unknown

 private:
  std::optional<Frame> next_of_video();

  bool is_video_;
  double rate_;
  cv::VideoCapture video_;
  std::optional<double> start_;
  double latest_ = 0;
  double slot_ = -1;
  std::map<int, fs::path> pictures_;
};

}  // namespace miva
