#include "runs/config.h"

#include <algorithm>
#include <array>
#include <climits>
#include <ranges>

#include "base/text.h"
#include "data/corpora/named_corpus.h"
#include "models/fusion/fusion.h"
#include "models/history/history.h"

namespace miva {

static void describe(Fields& fields, DataOptions& options) {
  std::vector<std::string> sources = {"simulated", "folder"};
  std::ranges::transform(named_corpora(), std::back_inserter(sources), &NamedCorpus::name);
  fields.choice("source", options.source, sources);
  fields.flag("shared_recordings", options.shared_recordings);
  fields.choice("split_by", options.split_by, {"game", "player"});
  fields.integer("split_seed", options.split_seed, 0, INT_MAX);
  fields.choice("train_on", options.train_on, {"both", "Ego4D", "YouTube"});
  fields.number("train_share", options.train_share, 0.0001, 1);
  fields.integer("folds", options.folds, 0, 1000);
  fields.integer("fold", options.fold, 1, 1000);
  fields.flag("needs_video", options.needs_video);
  fields.section("simulation", options.simulation);
}

static void describe(Fields& fields, EncoderOptions& options) {
  fields.text("name", options.name);
  fields.integer("frozen_layers", options.frozen_layers, 0, 128);
  fields.integer("vocabulary", options.vocabulary, 50, 256000);
  fields.integer("width", options.width, 4, 4096);
  fields.integer("layers", options.layers, 1, 48);
  fields.integer("heads", options.heads, 1, 64);
}

static void describe(Fields& fields, ModelConfig& config) {
  describe(fields, static_cast<ModelOptions&>(config));
  fields.flag("state", config.state);
  fields.flag("beliefs", config.beliefs);
  fields.flag("face", config.face);
  fields.flag("body", config.body);
  fields.flag("voice", config.voice);
}

static void describe(Fields& fields, std::map<std::string, ModalityOptions>& modalities) {
  for (const std::string& name : fields.given_keys()) modalities.try_emplace(name);
  for (auto& [name, options] : modalities) fields.section(name.c_str(), options);
}

static void describe(Fields& fields, ClaimOptions& options) {
  std::vector<std::string> sources = claim_source_names();
  sources.insert(sources.begin(), "auto");
  fields.choice("source", options.source, sources);
  fields.text("file", options.file);
}

static void describe(Fields& fields, Balance& balance) {
  fields.choice("kind", balance.kind, {"class_balanced", "inverse_frequency", "focal", "unweighted"});
  fields.number("beta", balance.beta, 0, 0.9999999);
  fields.number("gamma", balance.gamma, 0, 10);
}

static void describe(Fields& fields, LossOptions& options) {
  fields.section("veracity", options.veracity);
  fields.section("strategies", options.strategies);
  fields.number("strategy_weight", options.strategy_weight, 0, 100);
  fields.number("lie_ridge", options.lie_ridge, 0, 1e9);
  fields.number("team_weight", options.team_weight, 0, 100);
  fields.number("claim_weight", options.claim_weight, 0.01, 100);
  fields.number("second_weight", options.second_weight, 0, 1);
}

static void describe(Fields& fields, TrainOptions& options) {
  fields.integer("epochs", options.epochs, 0, 10000);
  fields.integer("judging_epochs", options.judging_epochs, 0, 10000);
  fields.integer("patience", options.patience, 1, 10000);
  fields.integer("batch_lines", options.batch_lines, 1, 1000000);
  fields.integer("passage_lines", options.passage_lines, 1, 100000);
  fields.integer("accumulation", options.accumulation, 1, 10000);
  fields.number("learning_rate", options.learning_rate, 0, 1);
  fields.number("encoder_learning_rate", options.encoder_learning_rate, 0, 1);
  fields.integer("full_rate_lines", options.full_rate_lines, 0, INT_MAX);
  fields.number("layer_decay", options.layer_decay, 0.01, 1);
  fields.number("warmup", options.warmup, 0, 1);
  fields.number("weight_decay", options.weight_decay, 0, 10);
  fields.number("clip", options.clip, 1e-6, 1e9);
  fields.number("dropout", options.dropout, 0, 0.9);
  fields.number("encoder_dropout", options.encoder_dropout, 0, 0.9);
  fields.number("modality_dropout", options.modality_dropout, 0, 0.9);
  fields.number("unpunctuated", options.unpunctuated, 0, 1);
  fields.choice("precision", options.precision, {"auto", "float32", "bfloat16", "float16"});
  fields.flag("repeatable", options.repeatable);
  fields.integer("threads", options.threads, 0, 1024);
  fields.integer("checkpoint_steps", options.checkpoint_steps, 0, INT_MAX);
  fields.number("checkpoint_minutes", options.checkpoint_minutes, 0, 1e6);
}

static void describe(Fields& fields, Config& config) {
  fields.text("name", config.name);
  fields.integer("seed", config.seed, 0, INT_MAX);
  fields.section("data", config.data);
  fields.section("corpus", config.corpus);
  fields.section("encoder", config.encoder);
  fields.section("model", config.model);
  fields.section("claims", config.claims);
  fields.section("fusion", config.fusion);
  fields.section("history", config.history);
  fields.section("modalities", config.modalities);
  fields.section("video", config.video);
  fields.section("loss", config.loss);
  fields.section("train", config.train);
}

namespace {

constexpr Format kConfigFormat{"miva-config", 3};

void upgrade_run_config(Json& json) {
  if (json.contains("video")) upgrade_video_settings(json["video"]);
  if (json["version"] == 2) json["loss"].erase("player_ridge");
  // A run of version 1 was trained without all that these keys turn on by default.
  if (json["version"] != 1) return;
  json["claims"].emplace("source", "rules");
  json["loss"].emplace("second_weight", 0);
  json["train"].emplace("judging_epochs", 0);
  json["train"].emplace("unpunctuated", 0);
}

void note_keys(const Json& json, const std::string& prefix, int layer, Config& config) {
  for (const auto& [key, value] : json.items()) {
    if (value.is_object()) note_keys(value, prefix + key + ".", layer, config);
    if (!value.is_object()) config.layers[prefix + key] = layer;
  }
}

void apply_file(const fs::path& path, int depth, Config& config) {
  constexpr int kDeepest = 16;
  const std::string place = path.string();
  if (depth > kDeepest) refuse("{}: \"extends\" goes round in a circle; remove one", place);
  Json json = read_json(path);
  const auto has = [&](const char* key) { return json.contains(key); };
  const bool is_from_a_run =
      std::ranges::all_of(std::array{"format", "data", "encoder", "model", "video", "loss", "train"}, has);
  if (is_from_a_run) upgrade_run_config(json);
  config.is_of_a_run = config.is_of_a_run || is_from_a_run;
  take_header_off(json, kConfigFormat, place);
  if (json.contains("extends")) {
    const auto base = member_as<std::string>(json, "extends", place);
    apply_file(fs::exists(path.parent_path() / base) ? path.parent_path() / base : here_or_installed(base), depth + 1,
               config);
    json.erase("extends");
  }
  Fields::read_all(json, place, config);
  if (!is_from_a_run) note_keys(json, "", -depth, config);
}

void apply_setting(const std::string& setting, Config& config) {
  const size_t equals = setting.find('=');
  if (equals == std::string::npos) refuse("--set {}: expected KEY=VALUE, such as train.epochs=2", setting);
  const std::string key = setting.substr(0, equals);
  const std::string text = setting.substr(equals + 1);

  const auto parts = split(key, ".");
  Json known = config_json(config);
  for (const std::string_view part : parts) known = known.contains(part) ? Json(known[part]) : Json();
  Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (value.is_discarded() || (known.is_string() && !value.is_string())) value = text;
  for (const std::string_view part : std::views::reverse(parts)) value = Json::object({{std::string(part), value}});
  Fields::read_all(value, "--set " + setting, config);
  note_keys(value, "", Config::kCommandLine, config);
}

// Checks the module's options and fills in its defaults.
template <class Kind>
void complete_choice(ModuleChoice& choice, const Config& config, const std::string& place) {
  const ModuleEntry<Kind>& entry = find_module<Kind>(choice.name, place);
  const std::string section = fmt::format("{}.", Kind::kSection);
  // An option of the module that a later layer has replaced goes with it.
  const Json own = entry.complete_options({choice.name}, place);
  const Json given = choice.options;
  for (const auto& [key, value] : given.items()) {
    if (!own.contains(key) && config.layer_of(section + key) < config.layer_of(section + "name"))
      choice.options.erase(key);
  }
  choice.options = entry.complete_options(choice, place);
}

}  // namespace

int Config::layer_of(const std::string& prefix) const {
  int latest = INT_MIN;
  for (const auto& [key, layer] : layers) {
    if (key.starts_with(prefix)) latest = std::max(latest, layer);
  }
  return latest;
}

bool Config::gives(const std::string& prefix) const { return layer_of(prefix) > INT_MIN; }

ModalityFolders Config::modality_folders() const {
  ModalityFolders folders;
  for (const auto& [modality, options] : modalities) {
    if (options.enabled) folders[modality] = options.folder;
  }
  return folders;
}

Config layer_config(const fs::path& path, const std::vector<std::string>& settings) {
  Config config;
  if (!path.empty()) apply_file(here_or_installed(path), 0, config);
  for (const std::string& setting : settings) apply_setting(setting, config);
  return config;
}

Config read_config(const fs::path& path, const std::vector<std::string>& settings) {
  Config config = layer_config(path, settings);
  const auto check_heads = [&](const char* section, int width, int heads) {
    if (width % heads == 0) return;
    refuse("{0}: {1}.width ({2}) must be a multiple of {1}.heads ({3})", path.string(), section, width, heads);
  };
  check_heads("model", config.model.width, config.model.heads);
  check_heads("encoder", config.encoder.width, config.encoder.heads);
  if (config.data.folds == 1 || config.data.fold > std::max(1, config.data.folds)) {
    refuse("{}: data.folds must be 0 or at least 2, and data.fold no larger", path.string());
  }
  if (config.data.train_on != "both" && config.data.source != "benchmark")
    refuse(
        "{}: data.train_on is for the benchmark; leave it out, name the games to train on with --data, and others with "
        "--test-on",
        path.string());
  if (config.model.track == Track::kOracle && !config.model.state)
    refuse("{}: the oracle track needs model.state", path.string());
  if (config.train.epochs + config.train.judging_epochs == 0)
    refuse("{}: train.epochs and train.judging_epochs are both 0; raise one", path.string());
  if (config.claims.source == "file" && config.claims.file.empty())
    refuse("{}: claims.source is file; name it with --claims FILE", path.string());
  if (config.gives("video.crop_size") && config.video.image_encoder().empty())
    refuse("video.crop_size has no effect, since no image is embedded; set video.encoder, or leave it out");
  if (config.gives("video.measures") && config.video.view != "speaker")
    refuse("video.measures has no effect, since video.view is not speaker; leave it out");
  complete_choice<Fusion>(config.fusion, config, path.string());
  complete_choice<History>(config.history, config, path.string());
  for (const auto& [name, options] : config.modalities) check_modality_name(name, path.string());
  return config;
}

Json config_json(Config config) {
  Json json = format_header(kConfigFormat);
  json.update(Fields::write_all(std::move(config)));
  return json;
}

Json recipe_json(Config config) {
  if (config.data.source != "benchmark") config.data.shared_recordings = false;  // it means nothing there
  config.corpus.files = {};  // the games' fingerprints show whether they are read alike
  std::erase_if(config.modalities, [](const auto& entry) { return !entry.second.enabled; });
  for (auto& [name, options] : config.modalities) options.folder.clear();  // and whether their features are alike
  if (!config.claims.file.empty()) config.claims = {.source = "file"};     // and their claims
  Json json = config_json(std::move(config));
  json.erase("video");  // the games' fingerprints cover its features too
  for (const char* key : {"accumulation", "repeatable", "threads", "checkpoint_steps", "checkpoint_minutes"})
    json["train"].erase(key);
  return json;
}

Config parse_config(Json json, const std::string& place) {
  Config config;
  upgrade_run_config(json);
  take_header_off(json, kConfigFormat, place);
  Fields::read_all(json, place, config);
  return config;
}

std::vector<std::string> with_modality_folders(std::vector<std::string> settings, const ModalityFolders& folders,
                                               const std::optional<fs::path>& claims) {
  if (claims) settings.push_back(fmt::format("claims.file={}", in_quotes(claims->string())));
  for (const auto& [name, folder] : folders) {
    check_modality_name(name, "the modalities");
    settings.push_back(fmt::format("modalities.{}.folder={}", name, in_quotes(folder.string())));
  }
  return settings;
}

}  // namespace miva
