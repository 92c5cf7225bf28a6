#include "train/inherit.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/progress.h"

namespace miva {
namespace {

struct Piece {
  std::string title;
  std::vector<std::string> prefixes;
  bool means_the_same = true;
  bool is_used = true;
};

// A parameter belongs to the first piece that has a prefix of its name.
std::vector<Piece> pieces_of(const ModelSpec& old, const ModelSpec& spec) {
  const bool same_video =
      old.video && spec.video ? settings_difference(*old.video, *spec.video).empty() : !old.video && !spec.video;
  return {{"the encoder", {"encoder."}},
          {"the history", {"fusion.history."}},
          {"claims and beliefs", {"fusion.state.claims", "fusion.state.lie_"}, old.schema.roles == spec.schema.roles},
          {"seats and clock", {"fusion.state."}},
          {"face", {"fusion.face."}, same_video},
          {"body", {"fusion.body."}, same_video},
          {"numbers", {"fusion.numbers."}, old.schema.numbers == spec.schema.numbers},
          {"the claim head",
           {"fusion.heads.claim."},
           old.schema.classes.size() > kNeutral,
           spec.schema.classes.size() > kNeutral},
          {"the lie head's words", {"fusion.heads.lie_words"}},
          {"the lie head", {"fusion.heads.lie."}, old.options.lie_head == spec.options.lie_head},
          {"the strategy head",
           {"fusion.heads.strategies."},
           old.schema.strategies == spec.schema.strategies,
           !spec.schema.strategies.empty()},
          {"the team head", {"fusion.heads.teams."}, old.schema.teams == spec.schema.teams, !spec.schema.teams.empty()},
          {"the fusion", {"fusion."}}};
}

NamedTensors take(const Piece& piece, NamedTensors& tensors) {
  NamedTensors taken;
  std::erase_if(tensors, [&](const auto& entry) {
    const auto starts = [&](const std::string& prefix) { return entry.first.starts_with(prefix); };
    return std::ranges::any_of(piece.prefixes, starts) && taken.insert(entry).second;
  });
  return taken;
}

bool fits(const NamedTensors& theirs, const NamedTensors& ours) {
  return std::ranges::all_of(ours, [&](const auto& entry) {
    return theirs.contains(entry.first) && theirs.at(entry.first).sizes() == entry.second.sizes();
  });
}

}  // namespace

std::shared_ptr<Model> inherit_model(const fs::path& init, ModelSpec spec, const std::vector<Game>& train,
                                     uint64_t seed) {
  const auto old = load_model(init);
  spec.encoder = old->spec.encoder;
  for (const auto size : {&ModelOptions::width, &ModelOptions::heads, &ModelOptions::window})
    spec.options.*size = old->spec.options.*size;
  const bool has_cards = std::ranges::any_of(train, [](const Game& game) { return !game.secrets.dealt.empty(); });
  if (spec.priors && old->spec.priors && !has_cards && spec.schema.roles == old->spec.schema.roles)
    spec.priors = old->spec.priors;

  auto model = std::make_shared<Model>(spec, old->tokenizer);
  model->parameters.initialize("fusion.", seed);
  NamedTensors theirs = old->parameters.named();
  NamedTensors ours = model->parameters.named();
  std::map<std::string, std::vector<std::string>, std::greater<>> fates;
  for (const Piece& piece : pieces_of(old->spec, spec)) {
    const NamedTensors from = take(piece, theirs);
    const NamedTensors to = take(piece, ours);
    if (to.empty() || !piece.is_used) {
      if (!from.empty()) fates["dropped"].push_back(piece.title);
    } else if (piece.means_the_same && fits(from, to)) {
      for (const auto& [name, value] : to) value.copy_(from.at(name));
      fates["kept"].push_back(piece.title);
    } else {
      fates["fresh"].push_back(piece.title);
    }
  }
  note("starting from {}, with its tokenizer and sizes", init.string());
  for (const auto& [fate, titles] : fates) note("  {}: {}", fate, fmt::join(titles, "; "));
  return model;
}

}  // namespace miva
