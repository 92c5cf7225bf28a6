#include <cmath>

#include "models/history/history.h"

namespace miva {
namespace {

// A fixed bias against older lines: [heads, window]. The first head looks at the last line or two, and the last head
// at the whole window.
at::Tensor recency_bias(const ModelOptions& options) {
  constexpr int kFlattestExponent = -6;
  const at::Tensor slopes = at::logspace(0, kFlattestExponent, options.heads, /*base=*/2);
  return slopes.unsqueeze(1) * at::arange(1 - options.window, 1);
}

class HistoryBlock : public Module {
 public:
  explicit HistoryBlock(const ModelOptions& options)
      : heads_(options.heads),
        head_width_(options.width / options.heads),
        window_(options.window),
        recency_(add_constant("recency", recency_bias(options))),
        distance_bias_(add_parameter("distance_bias", {options.heads, options.window})),
        relation_bias_(add_parameter("relation_bias", {kRelations, options.heads})),
        attention_norm_(add_module<LayerNorm>("attention_norm", options.width)),
        query_(add_module<Linear>("query", options.width, options.width)),
        key_value_(add_module<Linear>("key_value", options.width, 2 * options.width)),
        attended_(add_module<Linear>("attended", options.width, options.width)),
        feed_norm_(add_module<LayerNorm>("feed_norm", options.width)),
        up_(add_module<Linear>("up", options.width, 2 * options.width)),
        down_(add_module<Linear>("down", 2 * options.width, options.width)) {}

  // memory: [window - 1, 2 * width], the keys and values of the lines before these
  at::Tensor forward(at::Tensor lines, const HistoryInputs& inputs, at::Tensor& memory, const Pass& pass) const {
    const at::Tensor normal = attention_norm_->forward(lines);
    const at::Tensor keys_values = at::cat({memory, key_value_->forward(normal)});
    memory = keys_values.slice(0, 1 - window_);
    lines = lines + ops::dropout(attend(query_->forward(normal), keys_values, inputs), pass.dropout, pass);

    const at::Tensor inner = at::gelu(up_->forward(feed_norm_->forward(lines)));
    return lines + ops::dropout(down_->forward(inner), pass.dropout, pass);
  }

 private:
  // A bias must move by several units to matter, which at the weights' learning rate would take longer than a run.
  static constexpr double kBiasScale = 8;

  // queries: [lines, width]; keys_values: [window - 1 + lines, 2 * width]
  at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys_values, const HistoryInputs& inputs) const {
    const auto windows = keys_values.unflatten(1, {2 * heads_, head_width_}).unfold(0, window_, 1).chunk(2, 1);
    const at::Tensor& keys = windows[0];  // [lines, heads, head_width, window]
    const at::Tensor& values = windows[1];

    // Each of these is [lines, heads, window].
    const at::Tensor fit = (queries.unflatten(1, {heads_, head_width_, 1}) * keys).sum(2) / std::sqrt(head_width_);
    const at::Tensor bias = distance_bias_ + inputs.relations.matmul(relation_bias_).transpose(1, 2);
    const at::Tensor scores = fit + recency_ + bias * kBiasScale;
    const at::Tensor shares = scores.masked_fill(inputs.visible.logical_not().unsqueeze(1), -INFINITY).softmax(-1);
    return attended_->forward((shares.unsqueeze(2) * values).sum(3).flatten(1));
  }

  int64_t heads_;
  int64_t head_width_;
  int64_t window_;
  at::Tensor recency_;
  at::Tensor distance_bias_;
  at::Tensor relation_bias_;
  std::shared_ptr<LayerNorm> attention_norm_;
  std::shared_ptr<Linear> query_;
  std::shared_ptr<Linear> key_value_;
  std::shared_ptr<Linear> attended_;
  std::shared_ptr<LayerNorm> feed_norm_;
  std::shared_ptr<Linear> up_;
  std::shared_ptr<Linear> down_;
};

// A causal transformer over line vectors. Each layer sees a window of lines, so a game's cost is linear in its length.
class AttentionHistory : public History {
 public:
  explicit AttentionHistory(const ModelSpec& spec) {
    const ModelOptions& options = spec.options;
    empty_ = add_constant("empty", at::zeros({options.history_layers, options.window - 1, 2L * options.width}));
    for (int layer = 0; layer < options.history_layers; ++layer)
      blocks_.push_back(add_module<HistoryBlock>(fmt::format("blocks.{}", layer), options));
  }

  at::Tensor empty_memory() const override { return empty_; }

  at::Tensor forward(const at::Tensor& lines, const HistoryInputs& inputs, at::Tensor& memory,
                     const Pass& pass) override {
    std::vector<at::Tensor> memories = memory.unbind();
    at::Tensor x = lines;
    for (size_t layer = 0; layer < blocks_.size(); ++layer)
      x = blocks_[layer]->forward(x, inputs, memories[layer], pass);
    memory = at::stack(memories);
    return x;
  }

 private:
  at::Tensor empty_;
  std::vector<std::shared_ptr<HistoryBlock>> blocks_;
};

const Register<History, AttentionHistory> kAttentionHistory("attention", {"history_layers", "window", "heads"});

}  // namespace
}  // namespace miva
