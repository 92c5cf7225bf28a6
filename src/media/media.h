#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/files.h"

namespace miva {

// What a folder holds of each game, at any depth: videos, frame folders, seat maps, .npy files and split files.
class MediaFolder {
 public:
  explicit MediaFolder(const fs::path& folder);

  // "{game}_{clip + 1}", or "{game}" for the first clip. A video is preferred to a folder of frames. Each of
  // these three refuses two different files of the one name.
  std::optional<fs::path> footage(const std::string& game, int clip) const;
  std::optional<fs::path> seat_map(const std::string& game) const;  // "{game}.seats.json"
  std::optional<fs::path> npy(const std::string& game) const;
  const std::vector<fs::path>& split_files() const { return split_files_; }

 private:
  void look_in(const fs::path& folder, int depth);
  std::optional<fs::path> find(const std::string& name) const;

  std::map<std::string, std::set<fs::path>> paths_;  // by plain name, with ".video" or ".frames" for an extension
  std::vector<fs::path> split_files_;
};

// The frame_HH_MM_SS.jpg files of a folder, by their second.
std::map<int, fs::path> list_frames(const fs::path& folder);

// Of the bytes of a file, or of a folder's frames.
uint64_t content_fingerprint(const fs::path& path, uint64_t so_far);

}  // namespace miva
