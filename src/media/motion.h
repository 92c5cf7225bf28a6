#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

#include "media/detector.h"

namespace miva {

// These compare two grey frames, `seconds` apart. Amounts are logarithms, and speeds are in faces a second.

struct FaceMotion {
  cv::Point2f shift;  // of the head, in pixels
  float head = 0;
  float mouth = 0;  // how much more the mouth changes than the eyes and nose, once the shift is undone
};

FaceMotion face_motion(const cv::Mat& before, const cv::Mat& after, const Face& face, double seconds);

// By optical flow: the arm on the picture's left, the hands before the chest, the other arm, beside the head, and the
// fastest part of all.
using BodyMotion = std::array<float, 5>;

BodyMotion body_motion(const cv::Mat& before, const cv::Mat& after, const Face& face, const cv::Rect2f& body,
                       double seconds);

}  // namespace miva
