#include "media/extract.h"

#include <algorithm>

#include "base/error.h"
#include "data/modality.h"
#include "media/extractor.h"

namespace miva {

Coverage gather_features(std::span<const Game> games, const VideoSource& source, VideoSettings& settings,
                         const std::function<void(size_t, GameFeatures)>& take) {
  std::vector<Extracted> sightings(games.size());
  const auto count_and_take = [&](size_t game, Extracted result) {
    sightings[game].cached = result.cached;
    for (const LineFeatures& line : result.features) sightings[game].features.push_back({.sighting = line.sighting});
    take(game, std::move(result.features));
  };
  if (source.videos) {
    extract_games(games, source, settings, count_and_take);
  } else {
    const fs::path folder = source.features.value_or("");
    if (!fs::is_directory(folder)) refuse("{} is not a folder; name one that `miva extract` wrote", folder.string());
    if (fs::is_directory(settings.encoder)) settings.encoder = fs::canonical(settings.encoder);
    for (size_t game = 0; game < games.size(); ++game) {
      auto file = find_features(folder, games[game], settings);
      if (file) settings = file->settings;  // so that all the games must have the same detector
      count_and_take(game, file ? Extracted{std::move(file->lines), true}
                                : Extracted{GameFeatures(games[game].table.lines.size())});
    }
  }
  Coverage coverage;
  for (size_t game = 0; game < games.size(); ++game)
    coverage.add(games[game].id, sightings[game].features, sightings[game].cached);
  return coverage;
}

Coverage attach_features(std::vector<Game>& games, const VideoSource& source, VideoSettings& settings,
                         const std::vector<std::string>& wanted) {
  return gather_features(games, source, settings, [&](size_t game, GameFeatures features) {
    for (size_t i = 0; i < features.size(); ++i) {
      Line& line = games[game].table.lines[i];
      if (std::ranges::count(wanted, kFace) > 0) line.set_modality(kFace, std::move(features[i].face));
      if (std::ranges::count(wanted, kBody) > 0) line.set_modality(kBody, std::move(features[i].body));
    }
  });
}

}  // namespace miva
