#include "train/sources.h"

#include "base/progress.h"
#include "data/fetch.h"
#include "data/protocol.h"
#include "models/pretrained.h"

namespace miva {
namespace {

Splits read_source(const Config& config, const std::optional<fs::path>& folder) {
  const DataOptions& options = config.data;
  const bool by_player = options.split_by == "player";
  if (!folder) {
    const auto games = simulate_games(options.simulation);
    Splits splits = by_player ? split_by_player(games, options.split_seed, "the simulation")
                              : split_by_game(games, options.split_seed, "the simulation");
    splits.simulated = true;
    return splits;
  }
  if (options.source == "benchmark") return read_protocol(*folder, options.shared_recordings);
  return read_splits(*folder, find_schema(*folder, config.corpus), options.split_seed, by_player);
}

void drop_unwanted(const ModelOptions& options, std::vector<Game>& games) {
  for (Game& game : games) {
    for (Line& line : game.table.lines) {
      if (!options.face) line.face = {};
      if (!options.body) line.body = {};
    }
  }
}

}  // namespace

fs::path default_data_folder() { return environment("MIVA_DATA").value_or("datasets"); }

std::optional<fs::path> data_folder(const Config& config, const std::optional<fs::path>& given) {
  if (given || config.data.source == "simulated") return given;
  if (config.data.source == "folder") refuse("data.source is \"folder\"; name the folder with --data");
  return default_data_folder();
}

void download_for(Config config, const std::optional<fs::path>& data, bool video) {
  if (config.data.source == "benchmark")
    fetch_corpus(config.data.needs_video ? "videos" : "benchmark", data.value_or(default_data_folder()));
  if (!config.encoder.name.empty()) load_pretrained(config.encoder.name);
  if (video || config.data.needs_video) fetch_video_models(config.video);
}

Splits load_splits(const Config& config, const std::optional<fs::path>& folder) {
  Splits splits = read_source(config, folder);
  refuse_leaks(splits);
  if (config.data.folds > 0) refold(splits, config.data.folds, config.data.fold);
  drop_unwanted(config.model, splits.train);
  drop_unwanted(config.model, splits.dev);
  for (TestSet& test : splits.tests) drop_unwanted(config.model, test.games);
  return splits;
}

Coverage add_video(std::vector<Game>& games, const std::string& name, const VideoSource& source,
                   const ModelOptions& options, VideoSettings& settings) {
  Coverage coverage = attach_features(games, source, settings);
  drop_unwanted(options, games);
  note("{}: {}", name, coverage.summary());
  return coverage;
}

void add_video(std::vector<Game>& games, const std::string& name, const VideoSource& source, const ModelSpec& spec) {
  if (!spec.video)
    refuse("this model was trained without video; leave out --videos and --features, or train with them");
  VideoSettings settings = *spec.video;
  if (!fs::exists(settings.detector_file)) settings.detector_file.clear();  // on another machine, the hub's copy serves
  add_video(games, name, source, spec.options, settings);
}

}  // namespace miva
