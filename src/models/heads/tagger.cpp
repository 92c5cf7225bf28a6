#include "models/heads/tagger.h"

#include <cmath>
#include <numeric>

#include "game/tags.h"
#include "models/heads/heads.h"

namespace miva {
namespace {

constexpr int kWidestTagger = 192;
constexpr int kMostTaggerHeads = 4;

// Most slots of most lines are empty, so that is where their scores start.
at::Tensor starting_scores(const Schema& schema) {
  constexpr double kRareLogOdds = -3.5;
  const at::Tensor scores = at::zeros({kTagSlots, slot_width(schema)});
  scores.select(1, kFilledScore).fill_(kRareLogOdds);
  return scores.flatten();
}

}  // namespace

Tagger::Tagger(const ModelSpec& spec)
    : width_(std::min(spec.encoder.width, kWidestTagger)),
      heads_(std::gcd(width_, kMostTaggerHeads)),
      empty_(add_constant("empty", at::zeros({kTaggerWindow - 1, 2L * width_}))),
      start_(add_constant("start", starting_scores(spec.schema))),
      distances_(add_parameter("distances", {kTaggerWindow, 2L * width_}, {.deviation = 0.2})),
      trust_(add_parameter("trust", {start_.size(0)}, {.mean = 1 / kLinearRateScale})),
      token_norm_(add_module<LayerNorm>("token_norm", spec.encoder.width)),
      embed_(add_module<Linear>("embed", spec.encoder.width, width_)),
      hints_(add_module<Linear>("hints", kTagSlots * slot_width(spec.schema), width_, /*bias=*/false, /*gain=*/2)),
      query_(add_module<Linear>("query", width_, width_)),
      key_value_(add_module<Linear>("key_value", width_, 2 * width_)),
      relations_(add_module<Linear>("relations", kRelations, 2 * width_, /*bias=*/false)),
      attended_(add_module<Linear>("attended", width_, width_)),
      feed_norm_(add_module<LayerNorm>("feed_norm", width_)),
      up_(add_module<Linear>("up", width_, 2 * width_)),
      down_(add_module<Linear>("down", 2 * width_, width_)),
      norm_(add_module<LayerNorm>("norm", width_)),
      by_line_(add_module<Linear>("by_line", width_, kTagSlots * slot_width(spec.schema))),
      by_token_(add_module<Linear>("by_token", width_, kTagSlots * slot_width(spec.schema), /*bias=*/false)) {}

// [tokens, width] -> the same
at::Tensor Tagger::attend(const at::Tensor& tokens, const TextInputs& inputs, at::Tensor& memory) const {
  const int64_t head_width = width_ / heads_;
  const at::Tensor lines = at::cat({memory, key_value_->forward(mean_by_line(tokens, inputs))});
  memory = lines.slice(0, 1 - kTaggerWindow);
  const at::Tensor windows =  // [lines, window, 2 * width]
      lines.unfold(0, kTaggerWindow, 1).transpose(1, 2) + distances_ + relations_->forward(inputs.context.relations);

  const at::Tensor line_of_token = inputs.tokens.texts.flatten().clamp_min(0);
  const auto own = windows.index_select(0, line_of_token).unflatten(2, {2L * heads_, head_width}).chunk(2, 2);
  const at::Tensor& keys = own[0];  // [tokens, window, heads, head_width]
  const at::Tensor& values = own[1];
  const at::Tensor fit =
      (query_->forward(tokens).unflatten(1, {1, heads_, head_width}) * keys).sum(3) / std::sqrt(head_width);
  const at::Tensor hidden = inputs.context.visible.index_select(0, line_of_token).logical_not().unsqueeze(2);
  const at::Tensor shares = fit.masked_fill(hidden, -INFINITY).softmax(1);
  return attended_->forward((shares.unsqueeze(3) * values).sum(1).flatten(1));
}

at::Tensor Tagger::forward(const at::Tensor& tokens, const TextInputs& inputs, at::Tensor& memory,
                           const Pass& pass) const {
  at::Tensor x = embed_->forward(ops::dropout(token_norm_->forward(tokens), pass.dropout, pass));
  x = x + hints_->forward(inputs.hints).index_select(0, inputs.tokens.texts.flatten().clamp_min(0));
  x = x + attend(x, inputs, memory);
  x = x + down_->forward(at::gelu(up_->forward(feed_norm_->forward(x))));
  x = ops::dropout(norm_->forward(x), pass.dropout, pass);

  // A claim may be three words of a long line, and a mean would drown it. So each token has a say, by a soft maximum.
  constexpr double kSharpness = 2;
  constexpr double kLargestScore = 20;
  const at::Tensor by_token = (by_token_->forward(x) * kSharpness).clamp(-kLargestScore, kLargestScore);
  return start_ + (inputs.hints * trust_ * kLinearRateScale) + by_line_->forward(mean_by_line(x, inputs)) +
         mean_by_line(by_token.exp(), inputs).log();
}

}  // namespace miva
