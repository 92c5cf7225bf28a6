#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "data/game.h"
#include "data/video_settings.h"

namespace miva {

// Whether a line's speaker was seen, and if not, why. Files store these by name.
enum class Sighting : unsigned char { kSeen, kNoVideo, kUnreadable, kNoFrames, kNoTime, kNoRecId, kOffScreen, kUnsure };
constexpr std::array kSightingNames = {"seen",    "no_video",  "unreadable", "no_frames",
                                       "no_time", "no_rec_id", "off_screen", "unsure"};

struct LineFeatures {
  Sighting sighting = Sighting::kNoVideo;
  int track = 0;          // the speaker's, as `miva tracks` numbers them; 0 for none
  double confidence = 0;  // in that match
  FeatureValues face;     // empty unless seen; a single value that could not be measured is NaN
  FeatureValues body;
};
using GameFeatures = std::vector<LineFeatures>;

struct FeatureFile {
  VideoSettings settings;
  std::string table;    // a fingerprint of the transcript
  std::string sources;  // and of the videos, seat map and weights
  GameFeatures lines;
};

std::string table_fingerprint(const Table& table);

// One game's features for other settings, or for another version of its transcript, lie beside each other.
fs::path feature_path(const fs::path& folder, const Game& game, VideoSettings settings);

void write_features(const fs::path& path, FeatureFile file);
FeatureFile read_features(const fs::path& path);

// The game's features in `folder`, if it has any. Refuses them, naming the difference, if they were made with other
// settings or from another transcript.
std::optional<FeatureFile> find_features(const fs::path& folder, const Game& game, const VideoSettings& settings);

}  // namespace miva
