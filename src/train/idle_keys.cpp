#include "train/idle_keys.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "base/text.h"
#include "data/teams.h"
#include "models/fusion/fusion.h"
#include "models/history/history.h"

namespace miva {
namespace {

// Refuses any key that starts with `prefix` and was given in `layer` or a later one.
void refuse_given(const Config& config, const std::string& prefix, int layer, const std::string& reason) {
  for (const auto& [key, given_in] : config.layers) {
    if (key.starts_with(prefix) && given_in >= layer) refuse("{} has no effect, since {}; leave it out", key, reason);
  }
}

void refuse_idle_data_keys(const TrainRequest& request) {
  const Config& config = request.config;
  const bool has_folder = request.data.has_value();
  const DataOptions& data = config.data;
  const int source = config.layer_of("data.source");
  const std::string by_source = "data.source is " + data.source;
  if (data.source == "benchmark") {
    if (data.split_by == "game") refuse_given(config, "data.split_seed", source, "the benchmark's splits are fixed");
  } else if (data.shared_recordings) {
    refuse_given(config, "data.shared_recordings", source, by_source);
  }
  if (data.split_by != "game" && !request.more_data.empty())
    refuse("with --data more than once, the further games might have the held-out players; set data.split_by to game");
  if (data.source != "simulated") refuse_given(config, "data.simulation.", source, by_source);
  if (has_folder) refuse_given(config, "data.simulation.", Config::kCommandLine, "the games are read from --data");
  if (data.simulation.cue_width == 0 && data.simulation.face_cue + data.simulation.body_cue > 0)
    refuse("data.simulation.face_cue and body_cue have no effect while cue_width is 0; raise it");

  const bool reads_corpus =
      !request.more_data.empty() || (data.source == "simulated" ? has_folder : data.source != "benchmark");
  const std::vector<std::string> described =
      json_differences(Fields::write_all(config.corpus), Fields::write_all(CorpusOptions()));
  if (!reads_corpus && !described.empty())
    refuse("corpus.{}, but {}, so that has no effect; leave it out, or set data.source to folder", described.front(),
           by_source);
}

void refuse_idle_balance(const Config& config, const std::string& section, const Balance& balance) {
  const int kind = config.layer_of(section + ".kind");
  const std::string reason = section + ".kind is " + balance.kind;
  if (balance.kind != "class_balanced") refuse_given(config, section + ".beta", kind, reason);
  if (balance.kind != "focal") refuse_given(config, section + ".gamma", kind, reason);
}

void refuse_idle_module_keys(const Config& config) {
  const bool has_no_layers = config.model.history_layers == 0;
  if (has_no_layers && config.history.name != kNoHistory)
    refuse_given(config, "history.", config.layer_of("model.history_layers"), "model.history_layers is 0");
  if (has_no_layers) return;
  const auto& of_fusion = find_module<Fusion>(config.fusion.name, "the config").model_keys;
  const auto& of_history = find_module<History>(config.history.name, "the config").model_keys;
  for (const std::string key : {"history_layers", "window", "heads"}) {
    if (std::ranges::count(of_fusion, key) + std::ranges::count(of_history, key) > 0) continue;
    refuse_given(config, "model." + key, config.layer_of("history.name"), "history.name is " + config.history.name);
  }
}

void refuse_idle_modality_keys(const Config& config) {
  for (const auto& [name, options] : config.modalities) {
    if (options.folder.empty())
      refuse("the modality {0} has no folder; add --modality {0}=DIR, or set modalities.{0}.folder", name);
    if (options.columns && options.columns->empty())
      refuse("modalities.{}.columns is empty; list some, or leave it out for all", name);
  }
}

void refuse_idle_claim_keys(const Config& config) {
  const ClaimOptions& claims = config.claims;
  if (!claims.file.empty() && claims.source != "auto" && claims.source != "file")
    refuse("a file of claims has no effect, since claims.source is {}; leave one of them out", claims.source);
  if (!config.model.state) refuse_given(config, "claims.", config.layer_of("model.state"), "model.state is false");
  if (config.model.linear && claims.source == "tagger")
    refuse("a linear model has no encoder for a tagger; set claims.source to rules");
}

void refuse_idle_linear_keys(const Config& config) {
  if (!config.model.linear) return;
  for (const char* key :
       {"encoder.", "fusion.", "history.", "model.width", "model.heads", "model.window", "model.history_layers",
        "model.line_tokens", "model.short_line_tokens", "model.context_", "model.lie_head", "loss.team_weight",
        "train.encoder_", "train.layer_decay", "train.dropout", "train.precision"})
    refuse_given(config, key, config.layer_of("model.linear"), "model.linear is true");
}

}  // namespace

void refuse_idle_keys(const TrainRequest& request) {
  const Config& config = request.config;
  refuse_idle_data_keys(request);
  refuse_idle_module_keys(config);
  refuse_idle_modality_keys(config);
  refuse_idle_claim_keys(config);
  refuse_idle_linear_keys(config);
  refuse_idle_balance(config, "loss.veracity", config.loss.veracity);
  refuse_idle_balance(config, "loss.strategies", config.loss.strategies);
  if (!config.encoder.name.empty() && !request.init) {
    for (const char* size : {"encoder.vocabulary", "encoder.width", "encoder.layers", "encoder.heads"})
      refuse_given(config, size, config.layer_of("encoder.name"),
                   "the encoder is " + config.encoder.name + " and not a new one");
  }
  if (request.init && !config.encoder.name.empty())
    refuse_given(config, "encoder.name", Config::kCommandLine, "--init brings its own encoder");
  if (!config.model.state && config.model.beliefs)
    refuse_given(config, "model.beliefs", config.layer_of("model.state"), "model.state is false");
  if (config.train.encoder_learning_rate == 0)
    refuse_given(config, "train.layer_decay", Config::kCommandLine, "the encoder is frozen");
  if (config.train.epochs == 0) {
    if (config.encoder.name.empty() && !request.init && !config.model.linear)
      refuse("train.epochs is 0, so the new encoder would never learn; raise it, or set encoder.name");
    for (const char* key : {"train.encoder_", "train.layer_decay", "encoder.frozen_layers", "loss.claim_weight"})
      refuse_given(config, key, Config::kCommandLine, "train.epochs is 0");
  }
  if (config.model.context_tokens == 0)
    refuse_given(config, "model.context_lines", config.layer_of("model.context_tokens"), "model.context_tokens is 0");
  if (!request.video) refuse_given(config, "video.", Config::kCommandLine, "there is no --videos or --features");
}

void refuse_idle_keys(const Config& config, const Splits& splits) {
  if (!splits.drawn && config.data.split_seed != DataOptions().split_seed)
    refuse_given(config, "data.split_seed", config.layer_of("data.source"),
                 config.data.source == "benchmark" ? "folds are not drawn" : "the corpus marks its own splits");
  if (!any_label(splits.train, [](const Label& label) { return label.second_veracity.has_value(); }))
    refuse_given(config, "loss.second_weight", Config::kCommandLine, "the training games have one pass of labels");
  if (!any_label(splits.train, [](const Label& label) { return label.strategies.has_value(); })) {
    const std::string reason = "no training line has a strategy label";
    if (!splits.schema.strategies.empty()) refuse_given(config, "corpus.strategies", INT_MIN, reason);
    refuse_given(config, "loss.strateg", Config::kCommandLine, reason);
  }
  if (config.loss.team_weight > 0 && std::ranges::none_of(splits.train, labels_players))
    refuse_given(config, "loss.team_weight", Config::kCommandLine,
                 "no training game has a record of its cards, or a Team or Role column");
  for (size_t number = 0; number < splits.schema.numbers.size(); ++number) {
    const std::string name = quote(splits.schema.numbers[number]);
    if (!config.model.state)
      refuse_given(config, "corpus.numbers", config.layer_of("model.state"), "model.state is false");
    const auto has_it = [&](const Line& line) {
      return number < line.numbers.size() && !std::isnan(line.numbers[number]);
    };
    if (!any_line(splits.train, has_it))
      refuse("corpus.numbers names {}, which is empty in every training line; fill it, or leave it out", name);
  }
}

void refuse_idle_keys(const TrainRequest& request, const ModelSpec& made, const std::vector<Game>& train) {
  const Config& config = request.config;
  if (config.encoder.frozen_layers > made.encoder.layers)
    refuse("encoder.frozen_layers is {}, and the encoder has {} layers; lower it", config.encoder.frozen_layers,
           made.encoder.layers);
  if (made.claims != ClaimSource::kTagger)
    refuse_given(config, "loss.claim_weight", Config::kCommandLine, "the model has no tagger");
  if (made.claims == ClaimSource::kTagger && !have_labelled_claims(train) && config.train.encoder_learning_rate > 0) {
    for (const char* key : {"train.encoder_", "train.layer_decay", "encoder.frozen_layers"})
      refuse_given(config, key, Config::kCommandLine,
                   "the encoder stays as it is under its tagger, unless claims.source is rules");
  }
  if (made.has_fitted_lie_head())
    refuse_given(config, "loss.lie_ridge", Config::kCommandLine, "a fitted lie head chooses its own");
  if (!made.judges_lines && made.player_features.empty())
    refuse("only players have labels, and verdicts on them need model.state; set it to true");
  if (!request.init) refuse_given(config, "train.full_rate_lines", Config::kCommandLine, "there is no --init");
  if (!request.init) return;
  for (const auto& [key, asked, kept] : {std::tuple{"model.width", config.model.width, made.options.width},
                                         {"model.heads", config.model.heads, made.options.heads},
                                         {"model.window", config.model.window, made.options.window},
                                         {"encoder.width", config.encoder.width, made.encoder.width},
                                         {"encoder.layers", config.encoder.layers, made.encoder.layers},
                                         {"encoder.heads", config.encoder.heads, made.encoder.heads}}) {
    if (asked != kept) refuse_given(config, key, Config::kCommandLine, fmt::format("--init keeps its own, {}", kept));
  }
}

void refuse_idle_track(const Config& config, const std::vector<Modality>& modalities) {
  if (config.model.track == Track::kHindsight && !config.model.state &&
      std::ranges::count(modalities, Track::kHindsight, &Modality::track) == 0)
    refuse(
        "model.track is hindsight, which has no effect, since there is no state and no modality is declared so; set it "
        "to public");
}

}  // namespace miva
