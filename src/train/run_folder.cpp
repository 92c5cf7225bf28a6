#include "train/run_folder.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "models/runtime.h"

namespace miva {
namespace {

constexpr int kVersion = 1;

Json with_header(std::string_view format, const Json& content) {
  Json json = format_header({format, kVersion});
  json.update(content);
  return json;
}

Json describe_folder(const std::optional<fs::path>& folder) {
  return folder ? Json(fs::absolute(*folder).lexically_normal().string()) : Json();
}

Json describe_games(const std::vector<Game>& games) {
  Json ids = Json::array();
  Json contents = Json::array();
  for (const Game& game : games) {
    ids.push_back(game.id);
    contents.push_back(whole_fingerprint(game));
  }
  return {{"games", games.size()},
          {"lines", count_lines(games)},
          {"fingerprint", games_fingerprint(games)},
          {"ids", ids},
          {"contents", contents}};
}

// As in "the train game g3 is new".
std::vector<std::string> changed_games(const Json& stored, const std::vector<Game>& games, const char* split) {
  std::map<std::string, std::string> before;
  for (size_t i = 0; i < stored.at("ids").size(); ++i) before[stored["ids"][i]] = stored.at("contents").at(i);
  std::vector<std::string> changes;
  for (const Game& game : games) {
    const auto found = before.extract(game.id);
    if (found && found.mapped() == whole_fingerprint(game)) continue;
    changes.push_back(fmt::format("the {} game {} {}", split, game.id,
                                  found ? "has other lines, labels, cards or features" : "is new"));
  }
  for (const auto& [id, print] : before) changes.push_back(fmt::format("the {} game {} is gone", split, id));
  if (changes.empty() && stored.at("fingerprint") != games_fingerprint(games))
    changes.push_back(fmt::format("the {} games are in another order", split));
  return changes;
}

void refuse_changes(std::vector<std::string> changes, const fs::path& run) {
  constexpr size_t kMostNamed = 5;
  if (changes.empty()) return;
  if (changes.size() > kMostNamed) {
    changes[kMostNamed] = fmt::format("and {} more", changes.size() - kMostNamed);
    changes.resize(kMostNamed + 1);
  }
  refuse("{} cannot be resumed: {}. Undo that, or train into another --out", run.string(), fmt::join(changes, "; "));
}

fs::path not_a_file(fs::path path) {
  if (fs::exists(path) && !fs::is_directory(path))
    refuse("{} exists and is not a run; choose a new folder for --out", path.string());
  return path;
}

}  // namespace

RunFolder::RunFolder(fs::path path, bool may_hold_run) : path_(std::move(path)), lock_(not_a_file(path_)) {
  if (!std::all_of(fs::directory_iterator(path_), {}, is_leftover)) {
    if (!fs::exists(path_ / "provenance.json"))
      refuse("{} exists and is not a run; choose a new folder for --out", path_.string());
    if (!may_hold_run) {
      refuse(
          "{} already holds a run; choose another --out, add --resume to carry it on, or add --overwrite to replace it",
          path_.string());
    }
  }
  lock_.remove_drafts();
}

void refuse_other_config(const Config& stored, const Config& given, const fs::path& run) {
  refuse_changes(json_differences(recipe_json(given), recipe_json(stored)), run);
}

void RunFolder::check_config(const Config& config) const {
  if (fs::exists(path_ / "config.json")) refuse_other_config(read_config(path_ / "config.json"), config, path_);
}

void RunFolder::check_games(const Splits& splits) const {
  const fs::path path = path_ / "provenance.json";
  if (!fs::exists(path)) return;
  const Json stored = read_json(path);
  check_format(stored, {"miva-provenance", kVersion}, path.string());
  if (!member(stored, "train", path.string()).contains("contents")) return;
  std::vector<std::string> changes = changed_games(stored["train"], splits.train, "train");
  std::ranges::move(changed_games(member(stored, "dev", path.string()), splits.dev, "dev"),
                    std::back_inserter(changes));
  refuse_changes(std::move(changes), path_);
}

void RunFolder::start(const Config& config, const Json& provenance) const {
  for (const char* name : {"summary.json", "model.json", "checkpoints", "config.json", "weights.safetensors",
                           "tokenizer.model", "metrics.jsonl", "tensorboard"}) {
    fs::remove_all(path_ / name);
  }
  write_json(path_ / "provenance.json", with_header("miva-provenance", provenance));
  write_json(path_ / "config.json", config_json(config));
}

void RunFolder::write_log(const Json& records) const {
  std::string log;
  for (const Json& record : records) log += json_text(with_header("miva-log", record), -1);
  write_file(path_ / "metrics.jsonl", log);
}

void RunFolder::finish(const Json& summary) const {
  write_json(path_ / "summary.json", with_header("miva-summary", summary));
}

std::optional<Json> RunFolder::summary() const {
  const fs::path path = path_ / "summary.json";
  if (!fs::exists(path)) return std::nullopt;
  Json json = read_json(path);
  check_format(json, {"miva-summary", kVersion}, path.string());
  return json;
}

Json describe_provenance(const Splits& splits, const Sources& sources, const std::string& precision,
                         const Ranks& ranks) {
  return {
      {"miva", MIVA_VERSION},
      {"libtorch", libtorch_version()},
      {"compiler", __VERSION__},
      {"device", ranks.device().name()},
      {"ranks", ranks.count()},
      {"threads", runtime_threads()},
      {"precision", precision},
      {"encoder_weights", sources.encoder_file.empty() ? Json() : Json(fs::absolute(sources.encoder_file).string())},
      {"init", describe_folder(sources.init)},
      {"data", describe_folder(sources.data)},
      {"videos", describe_folder(sources.video.videos)},
      {"features", describe_folder(sources.video.features)},
      {"seats", describe_folder(sources.video.seats)},
      {"simulated", splits.simulated},
      {"train", describe_games(splits.train)},
      {"dev", describe_games(splits.dev)}};
}

RunRecord read_run(const fs::path& folder) {
  const fs::path path = folder / "provenance.json";
  if (!fs::exists(path))
    refuse("{} is not a run (it has no provenance.json); name a folder that `miva train` wrote", folder.string());
  const Json json = read_json(path);
  check_format(json, {"miva-provenance", kVersion}, path.string());
  const auto stored_folder = [&](const char* key) {
    const auto name = member_or<std::string>(json, key, "", path.string());
    return name.empty() ? std::nullopt : std::optional<fs::path>(name);
  };
  return {.config = read_config(folder / "config.json"),
          .data = stored_folder("data"),
          .video = {stored_folder("videos"), stored_folder("features"), stored_folder("seats")},
          .init = stored_folder("init"),
          .dev_fingerprint = member_as<std::string>(member(json, "dev", path.string()), "fingerprint", path.string()),
          .finished = fs::exists(folder / "summary.json")};
}

}  // namespace miva
