#pragma once

#include <array>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "data/video_settings.h"

namespace miva {

struct Face {
  cv::Rect2f box;
  std::array<cv::Point2f, 5>
      landmarks;  // the eyes, the nose and the mouth's corners, each pair from the picture's left
  float score = 0;
  bool has_landmarks = true;  // otherwise they are where an upright face would have them

  cv::Point2f centre() const { return (box.tl() + box.br()) / 2; }
  cv::Point2f eyes() const { return (landmarks[0] + landmarks[1]) / 2; }
  cv::Point2f mouth() const { return (landmarks[3] + landmarks[4]) / 2; }
  float size() const { return box.height; }  // unlike the width, it changes little as a head turns
  Face moved(float scale, cv::Point2f shift) const;
};

Face upright_face(const cv::Rect2f& box, float score);

// Finds the faces of a frame. It serves one thread.
struct Detector {
  using Network = std::function<std::vector<Face>(const cv::Mat&)>;

  std::vector<Face> operator()(const cv::Mat& image) const;

  // Looks only where these faces were, which is several times as fast. Gives nothing unless it finds each of them
  // again.
  std::optional<std::vector<Face>> find_again(const cv::Mat& image, const std::vector<Face>& faces) const;

  Network network;
  int side = 0;  // to which a frame's longer one is scaled
};

// Turns the detector "auto" into the best that can be had here: YuNet from the hub or `detector_file`, then YuNet as
// its authors ship it in libfacedetection, then OpenCV's cascade. Refuses a named one that cannot be had.
void choose_detector(VideoSettings& settings);

Detector make_detector(const VideoSettings& settings);

}  // namespace miva
