#pragma once

#include <optional>
#include <vector>

#include "media/detector.h"

namespace miva {

// One person, for as long as the game lasts.
struct FaceTrack {
  int number = 0;  // from 1, as people appear and from left to right; 0 until we are sure that it is a face
  Face face;
  bool visible = false;
  int detections = 0;
  double first_seconds = 0;
  double last_seconds = 0;
  int last_shot = 0;
  cv::Mat looks;     // colour histograms of the head and chest
  cv::Point2f rest;  // where the head usually is in this shot
  float rest_size = 0;
};

// Links faces to people by where they were and by how they look, so that someone who was hidden, or is elsewhere after
// a cut, gets their number back. Tracks are never merged afterwards, because that would let the future change the past.
class Tracker {
 public:
  void update(const cv::Mat& image, std::vector<Face> faces, double seconds);

  // Positions from before no longer say who is who.
  void cut();

  std::vector<FaceTrack>& tracks() { return tracks_; }
  const std::vector<FaceTrack>& tracks() const { return tracks_; }

 private:
  std::optional<double> cost(const FaceTrack& track, const Face& face, const cv::Mat& looks, double seconds) const;
  void follow(FaceTrack& track, const Face& face, const cv::Mat& looks, double seconds);

  std::vector<FaceTrack> tracks_;
  int people_ = 0;
  int shot_ = 0;
};

}  // namespace miva
