#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "data/game.h"
#include "data/video_settings.h"

namespace miva {

// Whether a line's speaker was seen, and if not, why. Files store these by name.
enum class Sighting : unsigned char { kSeen, kNoVideo, kUnreadable, kNoFrames, kNoTime, kNoRecId, kOffScreen, kUnsure };
inline constexpr std::array kSightingNames = {"seen",    "no_video",  "unreadable", "no_frames",
                                              "no_time", "no_rec_id", "off_screen", "unsure"};

// What else could not be measured of a line. Files store these by name too.
enum class Gap : unsigned char { kNoSound, kSoundEnded, kSilent, kNoMesh, kHiddenHand };
inline constexpr std::array kGapNames = {"no_sound", "sound_ended", "silent", "no_mesh", "hidden_hand"};

struct LineFeatures {
  Sighting sighting = Sighting::kNoVideo;
  int track = 0;          // the speaker's, as `miva tracks` numbers them; 0 for none
  double confidence = 0;  // in that match
  int looks_at = 0;       // the track on which their gaze rested longest, if for a quarter of the line
  std::vector<Gap> gaps;
  // By modality, without those that are masked. A single value that could not be measured is NaN.
  std::map<std::string, FeatureValues> vectors;
};
using GameFeatures = std::vector<LineFeatures>;

struct FeatureFile {
  VideoSettings settings;
  std::string table;    // a fingerprint of the transcript
  std::string sources;  // and of the recordings, seat map and weights
  GameFeatures lines;

  bool is_of(const Table& transcript) const;
  std::string difference(VideoSettings wanted, const Table& transcript) const;  // as `settings_difference`
};

std::string table_fingerprint(const Table& table, bool with_ends);

// One game's features for other settings, or for another version of its transcript, lie beside each other.
fs::path feature_path(const fs::path& folder, const Game& game, VideoSettings settings);

// docs/video.md describes the file.
void write_features(const fs::path& path, const FeatureFile& file);
FeatureFile read_features(const fs::path& path);

// A folder of feature files. It is listed once, so that finding a game's does not take longer the more there are.
class FeatureFolder {
 public:
  explicit FeatureFolder(fs::path folder);

  const fs::path& path() const { return folder_; }
  std::vector<fs::path> candidates(const Game& game, const VideoSettings& settings) const;  // the likeliest first

  // The game's features, if there are any. Refuses them, naming the difference, if they were made with other settings
  // or from another transcript.
  std::optional<FeatureFile> find(const Game& game, const VideoSettings& settings) const;

 private:
  fs::path folder_;
  std::map<fs::path, std::vector<fs::path>> by_game_;
};

}  // namespace miva
