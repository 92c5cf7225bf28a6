#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "data/game.h"
#include "data/modality.h"
#include "data/schema.h"

// A user's own modality: a folder with a file of features for each game. docs/extending.md describes them.
namespace miva {

using ModalityFolders = std::map<std::string, fs::path>;  // by the modality's name

// Its keys in a config.
struct ModalityOptions {
  std::string folder;
  Track track = Track::kPublic;
  std::optional<std::vector<std::string>> columns;
  bool enabled = true;
};

void describe(Fields& fields, ModalityOptions& options);

Track declared_track(const fs::path& folder);  // in its modality.json; public if it has none

// The modality that these options make, with the features of the first of the games that has a file.
Modality describe_modality(const std::string& name, const ModalityOptions& options, const std::vector<Game>& games,
                           const Schema& schema);

struct ModalityCoverage {
  size_t lines = 0;  // that have it
  std::string summary;
};

// Gives the games' lines their vectors. A game without a file goes without. Refuses a file with other features.
ModalityCoverage attach_modality(const Modality& modality, const fs::path& folder, std::vector<Game>& games,
                                 const Schema& schema);

}  // namespace miva
