#include "train/training_games.h"

#include <algorithm>

#include "base/hub.h"
#include "base/progress.h"
#include "data/corpus.h"
#include "train/sources.h"

namespace miva {
namespace {

void require_labels(const std::vector<Game>& games, const char* split) {
  for (const Game& game : games) {
    if (std::ranges::any_of(game.labels, [](const Label& label) { return label.veracity.has_value(); })) return;
  }
  refuse("no line of the {} games{} has a veracity label; add a Truthfulness column", split,
         games.empty() ? "" : " (" + games.front().source + " and others)");
}

// The source that training will use. Features are always kept, since a second seed or `miva eval` will want them.
VideoSource video_source(const TrainRequest& request) {
  const Config& config = request.config;
  if (!request.video && config.data.needs_video)
    refuse("this config trains on video; add --videos DIR or --features DIR");
  if (!request.video) return {};
  if (!config.model.face && !config.model.body) {
    note("model.face and model.body are off, so the video is not used");
    return {};
  }
  if (!config.model.body && config.video.view != "speaker")
    refuse("whole frames enter the model as its body input; set model.body to true");
  VideoSource source = request.video;
  if (!source.features) source.features = cache_folder() / "miva" / "features";
  if (source.videos) note("features are kept in {}", source.features->string());
  return source;
}

std::optional<VideoSettings> see_games(const Config& config, const VideoSource& source, Splits& splits) {
  if (!source) return std::nullopt;
  VideoSettings settings = config.video;
  if (add_video(splits.train, "train", source, config.model, settings).seen() == 0) {
    refuse(
        "no training line has video; `miva extract` shows why for each game, and docs/video.md gives the files' names");
  }
  add_video(splits.dev, "dev", source, config.model, settings);
  return settings;
}

}  // namespace

TrainingGames load_training_games(const TrainRequest& request, Device device, bool extracts) {
  TrainingGames games{.sources = {data_folder(request.config, request.data), video_source(request), request.init}};
  games.splits = load_splits(request.config, games.sources.data);
  require_labels(games.splits.train, "training");
  require_labels(games.splits.dev, "dev");
  if (request.config.data.source == "folder") note("the corpus has {}", schema_summary(games.splits.schema));
  const Json header = games.sources.data ? read_corpus_header(*games.sources.data) : Json::object();
  if (header.value("labels", Json()).is_string()) note("the corpus is {}", header["labels"].get<std::string>());
  VideoSource source = games.sources.video;
  source.device = device;
  if (!extracts) source.videos.reset();
  games.video = see_games(request.config, source, games.splits);
  return games;
}

}  // namespace miva
