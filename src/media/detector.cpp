#include "media/detector.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include "base/error.h"
#include "base/progress.h"
#include "hub/hub.h"
#include "media/crops.h"
#include "media/libfacedetection.h"

namespace miva {
namespace {

// Real faces score 0.8 and more, and hands and prints on clothes up to about 0.45.
constexpr float kLeastScore = 0.6F;

fs::path yunet_file(const VideoSettings& settings) {
  if (settings.detector_file.empty())
    return model_file("opencv/face_detection_yunet", "face_detection_yunet_2023mar.onnx");
  if (!fs::is_regular_file(settings.detector_file)) {
    refuse("{} does not exist; name YuNet's ONNX file with --detector", settings.detector_file);
  }
  return settings.detector_file;
}

Detector::Network yunet(const fs::path& file) {
  cv::Ptr<cv::FaceDetectorYN> network;
  try {
    network = cv::FaceDetectorYN::create(file.string(), "", {320, 320}, kLeastScore);
    cv::Mat rows;
    network->detect(cv::Mat::zeros(320, 320, CV_8UC3), rows);
  } catch (const cv::Exception&) {
    refuse("OpenCV cannot run {} as YuNet; name face_detection_yunet_2023mar.onnx with --detector", file.string());
  }
  return [network](const cv::Mat& image) {
    cv::Mat rows;
    network->setInputSize(image.size());
    network->detect(image, rows);
    std::vector<Face> faces;
    for (int i = 0; i < rows.rows; ++i) {
      const auto* row = rows.ptr<float>(i);
      Face& face = faces.emplace_back(Face{.box = {row[0], row[1], row[2], row[3]}, .score = row[14]});
      for (size_t k = 0; k < face.landmarks.size(); ++k) face.landmarks.at(k) = {row[4 + (2 * k)], row[5 + (2 * k)]};
    }
    return faces;
  };
}

Detector::Network cascade() {
  const fs::path file =
      fs::path(environment("MIVA_CASCADES").value_or(MIVA_CASCADES)) / "haarcascade_frontalface_alt2.xml";
  const auto classifier = std::make_shared<cv::CascadeClassifier>();
  if (!fs::exists(file) || !classifier->load(file.string())) {
    refuse("cannot load {}; set MIVA_CASCADES to OpenCV's haarcascades folder", file.string());
  }
  return [classifier](const cv::Mat& image) {
    cv::Mat grey;
    cv::cvtColor(image, grey, cv::COLOR_BGR2GRAY);
    std::vector<cv::Rect> boxes;
    classifier->detectMultiScale(grey, boxes, 1.1, /*minNeighbors=*/3);
    std::vector<Face> faces;
    faces.reserve(boxes.size());
    // It gives no score, and errs often enough that none of its faces should be believed at first sight.
    for (const cv::Rect& box : boxes) faces.push_back(upright_face(box, kLeastScore));
    return faces;
  };
}

Detector::Network detector_named(const VideoSettings& settings) {
  if (settings.detector == "yunet") return yunet(yunet_file(settings));
  return settings.detector == "cascade" ? cascade() : libfacedetection();
}

}  // namespace

Face Face::moved(float scale, cv::Point2f shift) const {
  Face face = *this;
  face.box = {(box.tl() * scale) + shift, box.size() * scale};
  for (cv::Point2f& point : face.landmarks) point = (point * scale) + shift;
  return face;
}

Face upright_face(const cv::Rect2f& box, float score) {
  const auto at = [&](float x, float y) { return box.tl() + cv::Point2f(x * box.width, y * box.height); };
  return {box, {at(0.31F, 0.39F), at(0.69F, 0.39F), at(0.5F, 0.6F), at(0.35F, 0.78F), at(0.65F, 0.78F)}, score, false};
}

void choose_detector(VideoSettings& settings) {
  if (!settings.detector_file.empty() && settings.detector == "auto") settings.detector = "yunet";
  if (settings.detector != "auto") {
    detector_named(settings);
    return;
  }
  for (const char* name : {"yunet", "libfacedetection"}) {
    settings.detector = name;
    try {
      detector_named(settings);
      return;
    } catch (const std::runtime_error& error) {
      const std::string_view why = error.what();
      note("the detector {} is not available: {}", name, why.substr(0, why.find(". ")));
    }
  }
  settings.detector = "cascade";
  note("using OpenCV's cascade, which loses turned and small faces and gives no head pose");
  cascade();
}

Detector make_detector(const VideoSettings& settings) { return {detector_named(settings), settings.detection_size}; }

std::optional<std::vector<Face>> Detector::find_again(const cv::Mat& image, const std::vector<Face>& faces) const {
  constexpr int kTile = 96;
  constexpr float kFacesAcross = 2.4F;
  if (faces.empty()) return std::nullopt;
  std::vector<cv::Rect2f> regions;
  std::vector<cv::Mat> tiles;
  for (const Face& face : faces) {
    const cv::Point2f reach = cv::Point2f(1, 1) * (kFacesAcross * face.size() / 2);
    tiles.push_back(cut_out(image, regions.emplace_back(face.centre() - reach, face.centre() + reach), {kTile, kTile}));
  }
  cv::Mat strip;
  cv::hconcat(tiles, strip);
  const std::vector<Face> found = network(strip);
  std::vector<Face> again;
  for (const cv::Rect2f& region : regions) {
    const auto left = static_cast<float>(kTile * again.size());
    const auto fits = [&](const Face& face) {
      return face.score >= kLeastScore &&
             cv::norm(face.centre() - cv::Point2f(left + (kTile / 2.F), kTile / 2.F)) < kTile / 6.0;
    };
    const auto face = std::ranges::find_if(found, fits);
    if (face == found.end()) return std::nullopt;
    again.push_back(face->moved(1, {-left, 0}).moved(region.width / kTile, region.tl()));
  }
  return again;
}

std::vector<Face> Detector::operator()(const cv::Mat& image) const {
  const double scale = static_cast<double>(side) / std::max(image.cols, image.rows);
  cv::Mat sized;
  cv::resize(image, sized, {std::max(1, cvRound(image.cols * scale)), std::max(1, cvRound(image.rows * scale))}, 0, 0,
             scale < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
  // The networks need a few cells at their coarsest stride.
  constexpr int kShortestSide = 64;
  cv::copyMakeBorder(sized, sized, 0, std::max(0, kShortestSide - sized.rows), 0,
                     std::max(0, kShortestSide - sized.cols), cv::BORDER_CONSTANT);
  std::vector<Face> faces;
  for (const Face& face : network(sized)) {
    if (face.score >= kLeastScore && !face.box.empty()) faces.push_back(face.moved(static_cast<float>(1 / scale), {}));
  }
  return faces;
}

}  // namespace miva
