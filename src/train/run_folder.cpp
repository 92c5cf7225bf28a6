#include "train/run_folder.h"

#include "models/runtime.h"

namespace miva {
namespace {

constexpr int kVersion = 1;

Json with_header(std::string_view format, const Json& content) {
  Json json = format_header(format, kVersion);
  json.update(content);
  return json;
}

Json describe_folder(const std::optional<fs::path>& folder) {
  return folder ? Json(fs::absolute(*folder).lexically_normal().string()) : Json();
}

Json describe_games(const std::vector<Game>& games) {
  Json ids = Json::array();
  for (const Game& game : games) ids.push_back(game.id);
  return {
      {"games", games.size()}, {"lines", count_lines(games)}, {"fingerprint", games_fingerprint(games)}, {"ids", ids}};
}

}  // namespace

RunFolder::RunFolder(fs::path path, bool overwrite) : path_(std::move(path)) {
  if (!fs::exists(path_) || (fs::is_directory(path_) && fs::is_empty(path_))) return;
  if (!fs::exists(path_ / "provenance.json"))
    refuse("{} exists and is not a run; choose a new folder for --out", path_.string());
  if (!overwrite)
    refuse("{} already holds a run; choose another --out, or add --overwrite to replace it", path_.string());
}

void RunFolder::start(const Config& config, const Json& provenance) {
  for (const char* name : {"summary.json", "model.json", "weights.safetensors", "tokenizer.model", "metrics.jsonl"}) {
    fs::remove(path_ / name);
  }
  write_json(path_ / "provenance.json", with_header("miva-provenance", provenance));
  write_json(path_ / "config.json", config_json(config));
}

void RunFolder::log(const Json& record) {
  log_ += json_text(with_header("miva-log", record), -1);
  write_file(path_ / "metrics.jsonl", log_);
}

void RunFolder::finish(const Json& summary) const {
  write_json(path_ / "summary.json", with_header("miva-summary", summary));
}

Json describe_provenance(const Splits& splits, const std::optional<fs::path>& data, const VideoSource& video,
                         const fs::path& encoder_file, const std::string& precision) {
  return {{"miva", MIVA_VERSION},
          {"libtorch", libtorch_version()},
          {"compiler", __VERSION__},
          {"threads", runtime_threads()},
          {"precision", precision},
          {"encoder_weights", encoder_file.empty() ? Json() : Json(fs::absolute(encoder_file).string())},
          {"data", describe_folder(data)},
          {"videos", describe_folder(video.videos)},
          {"features", describe_folder(video.features)},
          {"seats", describe_folder(video.seats)},
          {"simulated", splits.simulated},
          {"train", describe_games(splits.train)},
          {"dev", describe_games(splits.dev)}};
}

RunRecord read_run(const fs::path& folder) {
  const fs::path path = folder / "provenance.json";
  if (!fs::exists(path))
    refuse("{} is not a run (it has no provenance.json); name a folder that `miva train` wrote", folder.string());
  const Json json = read_json(path);
  check_format(json, "miva-provenance", kVersion, path.string());
  const auto stored_folder = [&](const char* key) {
    const auto name = member_or<std::string>(json, key, "", path.string());
    return name.empty() ? std::nullopt : std::optional<fs::path>(name);
  };
  return {.config = read_config(folder / "config.json"),
          .data = stored_folder("data"),
          .video = {stored_folder("videos"), stored_folder("features"), stored_folder("seats")},
          .dev_fingerprint = member_as<std::string>(member(json, "dev", path.string()), "fingerprint", path.string()),
          .finished = fs::exists(folder / "summary.json")};
}

}  // namespace miva
