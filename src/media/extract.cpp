#include "media/extract.h"

#include <algorithm>

#include "base/error.h"
#include "data/modality.h"
#include "media/extractor.h"

namespace miva {

Coverage gather_features(std::span<const Game> games, const VideoSource& source, VideoSettings& settings,
                         const std::function<void(size_t, GameFeatures)>& take) {
  std::vector<Json> counts(games.size());
  const auto count_and_take = [&](size_t game, Extracted result) {
    counts[game] = Coverage::of_game(games[game].id, result.features, result.cached);
    take(game, std::move(result.features));
  };
  if (source.videos) {
    extract_games(games, source, settings, count_and_take);
  } else {
    const fs::path folder = source.features.value_or("");
    if (!fs::is_directory(folder)) refuse("{} is not a folder; name one that `miva extract` wrote", folder.string());
    if (fs::is_directory(settings.encoder)) settings.encoder = fs::canonical(settings.encoder);
    const FeatureFolder files(folder);
    for (size_t game = 0; game < games.size(); ++game) {
      auto file = files.find(games[game], settings);
      if (file && file->settings.detector != "auto") {  // so that all the games must have the same one
        settings.detector = file->settings.detector;
        settings.detector_file = file->settings.detector_file;
      }
      count_and_take(game, file ? Extracted{std::move(file->lines), true}
                                : Extracted{GameFeatures(games[game].table.lines.size())});
    }
  }
  Coverage coverage;
  for (Json& game : counts) coverage.add(std::move(game));
  return coverage;
}

Coverage attach_features(std::vector<Game>& games, const VideoSource& source, VideoSettings& settings,
                         const std::vector<std::string>& wanted) {
  VideoSource needed = source;
  needed.is_for_voice_alone = wanted == std::vector<std::string>{kVoice};
  return gather_features(games, needed, settings, [&](size_t game, GameFeatures features) {
    for (size_t i = 0; i < features.size(); ++i) {
      for (auto& [name, values] : features[i].vectors) {
        if (std::ranges::count(wanted, name) > 0) games[game].table.lines[i].set_modality(name, std::move(values));
      }
    }
  });
}

}  // namespace miva
