#include "train/examples.h"

#include <ATen/ops/tensor.h>

#include <numeric>

#include "base/random.h"
#include "base/text.h"

namespace miva {
namespace {

std::optional<int> dealt_team(const Game& game, const Line& line, const Schema& schema) {
  const auto player = find_player(line.speaker, game.table.roster);
  if (!player || *player >= game.secrets.dealt.size()) return std::nullopt;
  const auto role = schema.role_named(game.secrets.dealt[*player]);
  return role ? std::optional(schema.roles[*role].team) : std::nullopt;
}

}  // namespace

Examples::Examples(const std::vector<Game>& games, const Model& model) : model_(&model) {
  for (const Game& game : games) {
    Example example{.lines = game_lines(game, model), .labels = game.labels};
    for (const Line& line : game.table.lines) example.teams.push_back(dealt_team(game, line, model.spec.schema));
    games_.push_back(std::move(example));
  }
}

std::vector<size_t> Examples::game_lengths() const {
  std::vector<size_t> lines;
  lines.reserve(games_.size());
  for (const Example& game : games_) lines.push_back(game.labels.size());
  return lines;
}

Inputs Examples::inputs(const Batch& batch, double modality_dropout, uint64_t seed, uint64_t step) const {
  std::vector<Passage> passages;
  for (const Excerpt& excerpt : batch) {
    Passage passage{.game = &games_[excerpt.game].lines,
                    .begin = excerpt.begin,
                    .end = excerpt.end,
                    .seat_order = std::vector<int>(kSeats)};
    std::iota(passage.seat_order.begin(), passage.seat_order.end(), 0);
    // A cached text has its seats in it.
    if (!model_->line_vectors) Random{seed, step, excerpt.game, excerpt.begin}.shuffle(passage.seat_order);
    for (const Modality& modality : model_->spec.modalities) {
      Random random{seed, step, excerpt.game, excerpt.begin, fingerprint(modality.name)};
      if (modality.optional && random.chance(modality_dropout)) passage.left_out.insert(modality.name);
    }
    passages.push_back(std::move(passage));
  }
  return make_inputs(passages, *model_);
}

Targets Examples::targets(const Batch& batch) const {
  const size_t strategy_count = model_->spec.schema.strategies.size();
  std::vector<int64_t> veracity;
  std::vector<int64_t> strategies;
  std::vector<int64_t> teams;
  for (const Excerpt& excerpt : batch) {
    const Example& game = games_[excerpt.game];
    for (size_t at = excerpt.begin; at < excerpt.end; ++at) {
      const Label& label = game.labels[at];
      veracity.push_back(label.veracity.value_or(kNoTarget));
      teams.push_back(game.teams[at].value_or(kNoTarget));
      for (size_t i = 0; i < strategy_count; ++i) {
        strategies.push_back(label.strategies ? static_cast<int>((*label.strategies)[i]) : kNoTarget);
      }
    }
  }
  return {at::tensor(veracity),
          at::tensor(strategies).view({std::ssize(veracity), static_cast<int64_t>(strategy_count)}), at::tensor(teams)};
}

}  // namespace miva
