#include "media/tracker.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <tuple>

#include "media/crops.h"

namespace miva {
namespace {

// The square root of a colour histogram, so that the distance between two is Hellinger's. Each pixel is shared between
// neighbouring bins, or a slight change of light would move a plain shirt from one bin to another.
cv::Mat colours(const cv::Mat& image, const cv::Rect2f& region) {
  constexpr int kBins = 7;
  cv::Mat lab;
  cv::cvtColor(cut_out(image, region, {16, 16}), lab, cv::COLOR_BGR2Lab);
  cv::Mat_<float> histogram(1, kBins * kBins * kBins, 0.0F);
  for (const cv::Vec3b& pixel : cv::Mat_<cv::Vec3b>(lab)) {
    const cv::Vec3f value = pixel;
    const std::array<float, 3> place = {value[0] / 44, 2 + ((value[1] - 128) / 10), 2.5F + ((value[2] - 128) / 14)};
    for (int corner = 0; corner < 8; ++corner) {
      int bin = 0;
      float share = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const float at = std::clamp(place.at(axis), 0.0F, kBins - 1.001F);
        const int index = static_cast<int>(at) + ((corner >> axis) & 1);
        bin = (bin * kBins) + index;
        share *= 1 - std::abs(at - static_cast<float>(index));
      }
      histogram(bin) += share;
    }
  }
  cv::sqrt(histogram / static_cast<double>(lab.total()), histogram);
  return histogram;
}

cv::Mat looks_of(const cv::Mat& image, const Face& face) {
  const cv::Point2f centre = face.centre();
  const float size = face.size();
  cv::Mat looks;
  cv::hconcat(colours(image, {centre.x - (0.35F * size), centre.y - (0.65F * size), 0.7F * size, 1.1F * size}),
              colours(image, {centre.x - (0.6F * size), centre.y + (0.9F * size), 1.2F * size, 1.2F * size}), looks);
  return looks / 2;  // two looks are from 0 to 1 apart
}

// A face on the chest of another is a print on a shirt.
bool is_on_chest(const Face& face, const Face& other) {
  const cv::Point2f offset = (face.centre() - other.centre()) / other.size();
  return face.score <= 0.8F && std::abs(offset.x) < 0.8F && offset.y > 0.8F && offset.y < 3;
}

}  // namespace

void Tracker::cut() {
  ++shot_;
  for (FaceTrack& track : tracks_) track.visible = false;
}

std::optional<double> Tracker::cost(const FaceTrack& track, const Face& face, const cv::Mat& looks,
                                    double seconds) const {
  const double unlike = cv::norm(track.looks, looks);
  const double distance = (cv::norm(face.centre() - track.face.centre()) / std::max(face.size(), track.face.size())) +
                          std::abs(std::log(face.size() / track.face.size()));
  const bool same_shot = track.last_shot == shot_;
  // The better the place fits, the less the looks need to.
  double most_unlike = 0.35;
  if (distance < 1.5) most_unlike = same_shot ? 0.5 : 0.42;
  if (distance < 1.5 && same_shot && seconds - track.last_seconds < 1.5) most_unlike = 0.7;
  if (unlike > most_unlike) return std::nullopt;
  return unlike + ((same_shot ? 0.15 : 0.03) * std::min(distance, 3.0)) + (track.number == 0 ? 0.1 : 0);
}

void Tracker::follow(FaceTrack& track, const Face& face, const cv::Mat& looks, double seconds) {
  constexpr int kDetectionsToBelieve = 3;
  constexpr float kScoreToBelieve = 0.8F;
  constexpr double kSecondsToSettle = 10;
  const bool arrives = track.detections == 0 || track.last_shot != shot_;
  const auto settled =
      static_cast<float>(arrives ? 1 : 1 - std::exp((track.last_seconds - seconds) / kSecondsToSettle));
  track.rest += (face.centre() - track.rest) * settled;
  track.rest_size += (face.size() - track.rest_size) * settled;
  const double fresh = std::max(0.1, 1.0 / ++track.detections);
  track.looks = track.looks.empty() ? looks : cv::Mat((track.looks * (1 - fresh)) + (looks * fresh));
  track.face = face;
  track.visible = true;
  track.last_seconds = seconds;
  track.last_shot = shot_;
  if (track.number == 0 && (face.score > kScoreToBelieve || track.detections >= kDetectionsToBelieve))
    track.number = ++people_;
}

void Tracker::update(const cv::Mat& image, std::vector<Face> faces, double seconds) {
  std::erase_if(faces, [all = faces](const Face& face) {
    return std::ranges::any_of(all, [&](const Face& other) { return is_on_chest(face, other); });
  });
  std::ranges::sort(faces, {}, [](const Face& face) { return face.centre().x; });
  std::vector<cv::Mat> looks;
  std::vector<std::tuple<double, size_t, size_t>> pairs;
  for (size_t face = 0; face < faces.size(); ++face) {
    looks.push_back(looks_of(image, faces[face]));
    for (size_t track = 0; track < tracks_.size(); ++track) {
      if (const auto price = cost(tracks_[track], faces[face], looks[face], seconds))
        pairs.emplace_back(*price, face, track);
    }
  }
  std::ranges::sort(pairs);

  for (FaceTrack& track : tracks_) track.visible = false;
  std::vector<std::optional<size_t>> owners(faces.size());
  for (const auto& [price, face, track] : pairs) {
    if (owners[face] || tracks_[track].visible) continue;
    owners[face] = track;
    tracks_[track].visible = true;
  }
  for (size_t face = 0; face < faces.size(); ++face) {
    const std::optional<size_t> owner = owners[face];
    follow(owner ? tracks_[*owner] : tracks_.emplace_back(FaceTrack{.first_seconds = seconds}), faces[face],
           looks[face], seconds);
  }
  std::erase_if(tracks_, [](const FaceTrack& track) { return track.number == 0 && !track.visible; });
}

}  // namespace miva
