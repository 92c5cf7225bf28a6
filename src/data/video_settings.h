#pragma once

#include <string>

#include "base/fields.h"
#include "data/line_spans.h"

namespace miva {

// All that decides what features a video gives. It is stored with them, and with a model that was trained on them.
struct VideoSettings {
  std::string view = "speaker";  // "speaker": face and body; "frame": the whole picture; "npy": Lai et al.'s features
  int frames = 3;                // that are embedded for each line
  std::string encoder = "timm/resnet18.a1_in1k";
  int crop_size = 112;
  std::string detector = "auto";  // stored settings name the one that ran
  std::string detector_file;      // YuNet's ONNX file, if not the hub's
  int detection_size = 640;       // the frame's longer side, as the detector sees it
  double detections_per_second = 2;
  double searches_per_second = 0.5;  // of the whole picture; the other detections look only near known faces
  double samples_per_second = 10;    // for motion
  double words_per_second = 3;
  double longest_window = 5;  // seconds
  double confidence = 0.8;    // below this, a speaker is masked

  SpeakingRate speaking_rate() const { return {words_per_second, longest_window}; }
};

void describe(Fields& fields, VideoSettings& settings);

// As in "video.frames is 1, not 3"; empty if features made with `found` serve where `wanted` is asked for.
std::string settings_difference(VideoSettings found, VideoSettings wanted);

}  // namespace miva
