#include "train/inherit.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/progress.h"

namespace miva {
namespace {

// Tensors that are kept, or started afresh, together.
struct Piece {
  std::string title;
  std::vector<std::string> prefixes;
  bool means_the_same = true;
  bool is_used = true;
};

bool means_the_same(const Modality* old, const Modality* now) {
  if (old == nullptr || now == nullptr) return false;
  const auto settings_of = [](const Modality& modality) {
    Json settings = modality.settings;
    if (settings.is_object()) settings.erase("detector_file");  // the same file lies elsewhere on another machine
    return settings;
  };
  return old->features == now->features && settings_of(*old) == settings_of(*now);
}

std::vector<Piece> modality_pieces(const ModelSpec& old, const ModelSpec& spec) {
  std::vector<Piece> pieces;
  for (const ModelSpec* side : {&spec, &old}) {
    for (const Modality& modality : side->modalities) {
      const std::string& name = modality.name;
      if (std::ranges::count(pieces, name, &Piece::title) > 0) continue;
      Piece piece{name, {"modalities." + name + "."}, means_the_same(old.modality(name), spec.modality(name))};
      if (old.fusion.name == spec.fusion.name) piece.prefixes.push_back("fusion.modalities." + name + ".");
      pieces.push_back(piece);
    }
  }
  return pieces;
}

// A tensor belongs to the first piece that has a prefix of its name.
std::vector<Piece> pieces_of(const ModelSpec& old, const ModelSpec& spec) {
  const Schema& schema = spec.schema;
  std::vector<Piece> pieces = {{"the encoder", {"encoder."}},
                               {"the tagger", {"tagger."}, old.schema.roles == schema.roles},
                               {"the player head", {"players."}, old.player_features == spec.player_features},
                               {"the linear heads", {"linear."}, old.schema.strategies == schema.strategies},
                               {"the history", {"history."}, old.history.name == spec.history.name}};
  std::ranges::move(modality_pieces(old, spec), std::back_inserter(pieces));
  pieces.insert(
      pieces.end(),
      {{"the fusion", {"fusion."}, old.fusion.name == spec.fusion.name},
       {"the claim head", {"heads.claim."}, old.schema.classes.size() > kNeutral, schema.classes.size() > kNeutral},
       {"the lie head's words", {"heads.lie_words"}},
       {"the lie head", {"heads.lie."}, old.options.lie_head == spec.options.lie_head},
       {"the strategy head",
        {"heads.strategies."},
        old.schema.strategies == schema.strategies,
        !schema.strategies.empty()},
       {"the team head", {"heads.teams."}, old.schema.teams == schema.teams, !schema.teams.empty()},
       {"the layers between them", {""}}});
  return pieces;
}

NamedTensors take(const Piece& piece, NamedTensors& tensors) {
  NamedTensors taken;
  for (const auto& [name, tensor] : tensors) {
    const auto starts_name = [&name = name](const std::string& prefix) { return name.starts_with(prefix); };
    if (std::ranges::any_of(piece.prefixes, starts_name)) taken[name] = tensor;
  }
  for (const auto& [name, tensor] : taken) tensors.erase(name);
  return taken;
}

bool fits(const NamedTensors& theirs, const NamedTensors& ours) {
  return std::ranges::all_of(ours, [&](const auto& entry) {
    return theirs.contains(entry.first) && theirs.at(entry.first).sizes() == entry.second.sizes();
  });
}

// A declaration in the parent's config must not be lost by leaving it out of the child's.
void refuse_lower_tracks(const ModelSpec& old, const ModelSpec& spec, const Config& config) {
  for (const std::string& name : spec.modalities_from(kFromFiles)) {
    const Modality* before = old.modality(name);
    const std::string key = fmt::format("modalities.{}.track", name);
    if (before != nullptr && before->track > spec.modality(name)->track && !config.gives(key))
      refuse("the model of --init had {} as {}; set {} to say what it knows now", name, track_name(before->track), key);
  }
}

void take_over_from(const ModelSpec& old, const std::vector<Game>& train, const Config& config, ModelSpec& spec) {
  if (spec.options.linear != old.options.linear)
    refuse("the model of --init is {}linear; set model.linear to {}, or leave out --init",
           old.options.linear ? "" : "not ", old.options.linear);
  spec.encoder = old.encoder;
  spec.options.width = old.options.width;
  spec.options.heads = old.options.heads;
  spec.options.window = old.options.window;
  if (!config.gives("fusion.") && spec.fusion.name == Config().fusion.name) spec.fusion = old.fusion;
  const bool has_usual_history = !config.gives("history.") && spec.history.name == Config().history.name;
  if (has_usual_history && old.history.name != kNoHistory) spec.history = old.history;
  const bool has_cards = std::ranges::any_of(train, [](const Game& game) { return !game.secrets.dealt.empty(); });
  if (spec.priors && old.priors && !has_cards && spec.schema.roles == old.schema.roles) spec.priors = old.priors;
  if (config.model.state && !has_cards && spec.schema.roles == old.schema.roles)
    spec.player_features = old.player_features;
}

}  // namespace

std::shared_ptr<Model> inherit_model(const Model& old, const fs::path& init, ModelSpec spec,
                                     const std::vector<Game>& train, const Config& config) {
  refuse_lower_tracks(old.spec, spec, config);
  take_over_from(old.spec, train, config, spec);
  NamedTensors theirs = stored_tensors(*old.network);
  auto model = std::make_shared<Model>(spec, old.tokenizer, config.seed, StoredWeights{theirs, init});
  NamedTensors ours = stored_tensors(*model->network);
  std::map<std::string, std::vector<std::string>> fates;
  for (const Piece& piece : pieces_of(old.spec, spec)) {
    const NamedTensors from = take(piece, theirs);
    const NamedTensors to = take(piece, ours);
    if (to.empty() || !piece.is_used) {
      if (!from.empty()) fates["dropped"].push_back(piece.title);
    } else if (piece.means_the_same && fits(from, to)) {
      for (const auto& [name, value] : to) value.set_data(from.at(name));
      fates["kept"].push_back(piece.title);
    } else {
      fates["fresh"].push_back(piece.title);
    }
  }
  note("starting from {}, with its tokenizer and sizes", init.string());
  for (const char* fate : {"kept", "fresh", "dropped"}) {
    if (fates.contains(fate)) note("  {}: {}", fate, fmt::join(fates[fate], "; "));
  }
  return model;
}

void inherit_tagger(const Model& old, const Model& model) {
  const auto has_one = [](const Model& each) { return each.spec.claims == ClaimSource::kTagger; };
  if (!has_one(old) || !has_one(model) || old.spec.schema.roles != model.spec.schema.roles) return;
  load_weights(*model.network->named_children()[kTagger], kTagger, stored_tensors(*old.network), "encoder.name");
}

}  // namespace miva
