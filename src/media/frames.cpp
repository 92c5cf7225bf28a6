#include "media/frames.h"

#include <cmath>
#include <cstdlib>
#include <mutex>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "media/media.h"

namespace miva {
namespace {

// A bad file is reported in our words, once, and not in OpenCV's too.
void quieten_decoders() {
  static std::once_flag once;
  std::call_once(once, [] {
    if (!environment("OPENCV_LOG_LEVEL")) cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  });
}

// Crops need no more than this, and a few seconds of frames are held at a time.
Frame capped(double seconds, cv::Mat image) {
  constexpr double kLongestSide = 1920;
  const double scale = kLongestSide / std::max(image.cols, image.rows);
  if (scale < 1) cv::resize(image, image, {}, scale, scale, cv::INTER_AREA);
  return {seconds, std::move(image)};
}

}  // namespace

FrameReader::FrameReader(const fs::path& path, double samples_per_second)
    : is_video_(!fs::is_directory(path)), rate_(samples_per_second) {
  quieten_decoders();
  if (!is_video_) {
    pictures_ = list_frames(path);
    return;
  }
  // Absolute, so that FFmpeg cannot take a name with a colon for a URL.
  video_.open(fs::absolute(path).string(), cv::CAP_FFMPEG, {cv::CAP_PROP_N_THREADS, 2});
  video_.set(cv::CAP_PROP_ORIENTATION_AUTO, 1);  // OpenCV's default has changed between releases
}

std::optional<Frame> FrameReader::next_of_video() {
  while (video_.grab()) {
    const double stamp = video_.get(cv::CAP_PROP_POS_MSEC) / 1000;
    start_ = start_.value_or(stamp);
    double seconds = stamp - *start_;
    // Some containers give no time to the last frames, or to any.
    if (slot_ >= 0 && !(seconds > latest_)) seconds = latest_ + (1 / std::max(1.0, video_.get(cv::CAP_PROP_FPS)));
    latest_ = seconds;
    const double slot = std::floor((seconds + 1e-3) * rate_);
    if (slot <= slot_) continue;
    slot_ = slot;
    if (cv::Mat image; video_.retrieve(image) && !image.empty()) return capped(seconds, image);
  }
  return std::nullopt;
}

double FrameReader::share_read() const {
  const double frames = video_.get(cv::CAP_PROP_FRAME_COUNT);
  return frames > 0 ? video_.get(cv::CAP_PROP_POS_FRAMES) / frames : 0;
}

std::optional<Frame> FrameReader::next() {
  if (is_video_) return next_of_video();
  while (!pictures_.empty()) {
    const auto picture = pictures_.extract(pictures_.begin());
    if (const cv::Mat image = cv::imread(picture.mapped().string()); !image.empty())
      return capped(picture.key(), image);
  }
  return std::nullopt;
}

}  // namespace miva
