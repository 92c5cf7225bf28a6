#pragma once

#include <optional>
#include <vector>

#include "vision/frames.h"
#include "vision/tracker.h"

namespace miva {

// Someone in one frame. A measure that this frame cannot give is NaN.
struct Person {
  int track = 0;
  Face face;
  cv::Rect2f body;
  std::vector<float> face_measures;  // mouth motion, head motion, yaw, pitch, roll
  std::vector<float> body_measures;  // the five of BodyMotion; leaning sideways, down and forward
};

constexpr size_t kMouthMeasure = 0;

// Follows the people of one game through its frames. It detects a few times a second and after every cut, and moves
// the faces along with the picture in between.
class Watcher {
 public:
  Watcher(Detector detector, double detections_per_second)
      : detector_(std::move(detector)), rate_(detections_per_second) {}

  void start_clip();

  // Who is in the frame. Arm motion is the costly measure, so it is left out unless `measure_arms` is set.
  std::vector<Person> watch(const Frame& frame, bool measure_arms);

  const std::vector<Track>& tracks() const { return tracker_.tracks(); }

 private:
  bool is_cut(const cv::Mat& grey);

  Detector detector_;
  double rate_;
  Tracker tracker_;
  cv::Mat grey_;
  cv::Mat thumbnail_;
  double seconds_ = 0;
  double clip_start_ = 0;  // tracks count time through all clips
  double detection_slot_ = -1;
};

}  // namespace miva
