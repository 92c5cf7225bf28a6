#include "data/modality_files.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/progress.h"
#include "base/text.h"
#include "data/corpus.h"
#include "data/feature_alignment.h"

namespace miva {
namespace {

constexpr Format kModalityFormat{"miva-modality", 1};

// The files of a folder, by the games that they are of.
class FeatureFiles {
 public:
  FeatureFiles(const fs::path& folder, const std::string& modality) {
    if (!fs::is_directory(folder))
      refuse("{} is not a folder; name the one that holds each game's file of {} features", folder.string(), modality);
    for (const char* extension : {".csv", ".npy", ".safetensors"}) {
      for (const fs::path& path : list_files(folder, extension)) paths_[plain_id(path.stem().string())].push_back(path);
    }
  }

  std::optional<fs::path> of(const Game& game) const {
    const auto found = paths_.find(plain_id(game.id));
    if (found == paths_.end()) return std::nullopt;
    const std::vector<fs::path>& paths = found->second;
    if (paths.size() > 1) refuse("{} and {} are of the same game; remove one", paths[0].string(), paths[1].string());
    return paths[0];
  }

 private:
  std::map<std::string, std::vector<fs::path>> paths_;
};

// "a, b, c and 12 more"
std::string first_few(std::vector<std::string> names) {
  constexpr size_t kMostListed = 6;
  const size_t more = names.size() - std::min(names.size(), kMostListed);
  names.resize(names.size() - more);
  return fmt::format("{}{}", fmt::join(names, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace

void describe(Fields& fields, ModalityOptions& options) {
  fields.text("folder", options.folder);
  describe(fields, options.track);
  fields.names("columns", options.columns);
  fields.flag("enabled", options.enabled);
}

Track declared_track(const fs::path& folder) {
  const fs::path path = folder / "modality.json";
  Track track = Track::kPublic;
  if (!is_there(path)) return track;
  Json json = read_json(path);
  take_header_off(json, kModalityFormat, path);
  Fields::read_all(json, path, track);
  return track;
}

Modality describe_modality(const std::string& name, const ModalityOptions& options, const std::vector<Game>& games,
                           const Schema& schema) {
  const FeatureFiles files(options.folder, name);
  for (const Game& game : games) {
    const auto path = files.of(game);
    if (!path) continue;
    const FeatureTable table = read_feature_table(*path, options.columns.value_or(std::vector<std::string>()), schema);
    if (options.columns && table.names.empty())
      refuse("modalities.{}.columns has no effect, since the columns of {} have no names; leave it out", name,
             path->string());
    const Track track = std::max(options.track, declared_track(options.folder));
    note("{}: {} features{}, declared {}{}", name, table.width,
         table.names.empty() ? "" : " (" + first_few(table.names) + ")", track_name(track),
         table.passed_over.empty() ? "" : "; not taken for features: " + first_few(table.passed_over));
    return {.name = name,
            .width = static_cast<int>(table.width),
            .features = table.names,
            .source = kFromFiles,
            .track = track};
  }
  refuse("{} has no file of any training game; name each after its game, as in {}.csv, .npy or .safetensors",
         options.folder, games.empty() ? "GAME" : games.front().id);
}

ModalityCoverage attach_modality(const Modality& modality, const fs::path& folder, std::vector<Game>& games,
                                 const Schema& schema) {
  const FeatureFiles files(folder, modality.name);
  size_t covered = 0;
  std::vector<std::string> without_file;
  for (Game& game : games) {
    stop_if_asked();
    const auto path = files.of(game);
    if (!path) {
      without_file.push_back(game.id);
      continue;
    }
    const FeatureTable table = read_feature_table(*path, modality.features, schema);
    if (std::cmp_not_equal(table.width, modality.width)) {
      refuse("{} has {} features in each row, and {} has {}; make all its files alike", path->string(), table.width,
             modality.name, modality.width);
    }
    for (size_t at = 0; std::vector<float>& values : align_features(table, game.table, *path)) {
      Line& line = game.table.lines[at++];
      if (!line.modality(modality.name).empty())
        refuse("{} already has {} features from elsewhere; give yours another name", game.id, modality.name);
      if (!values.empty()) ++covered;
      line.set_modality(modality.name, std::move(values));
    }
  }
  const std::string missing = without_file.empty() ? "" : "; there is no file for " + first_few(without_file);
  return {covered, fmt::format("{} covers {} of {} lines{}", modality.name, covered, count_lines(games), missing)};
}

}  // namespace miva
