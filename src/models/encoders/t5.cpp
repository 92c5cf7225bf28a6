// The encoder of T5, Flan-T5 and mT5. A new encoder, with no pretrained weights, is one of these too.

#include <cmath>

#include "models/encoders/text_encoder.h"

namespace miva {
namespace {

// T5 tells near distances apart exactly and far ones on a log scale, with half of its buckets for each direction.
// Gives the bucket of each offset: [2 * longest_distance + 1].
at::Tensor distance_buckets(const EncoderShape& shape) {
  const int half = shape.positions / 2;
  const int exact = half / 2;
  const auto log_range = static_cast<float>(std::log(static_cast<double>(shape.longest_distance) / exact));
  std::vector<int64_t> buckets;
  for (int offset = -shape.longest_distance; offset <= shape.longest_distance; ++offset) {
    int bucket = std::abs(offset);
    if (bucket >= exact) {
      const float share = std::log(static_cast<float>(bucket) / static_cast<float>(exact)) / log_range;
      bucket = std::min(half - 1, exact + static_cast<int>(share * static_cast<float>(half - exact)));
    }
    buckets.push_back(bucket + (offset > 0 ? half : 0));
  }
  return at::tensor(buckets);
}

class RmsNorm : public Module {
 public:
  explicit RmsNorm(const EncoderShape& shape)
      : weight_(add_parameter("weight", {shape.width}, {.mean = 1})), epsilon_(shape.epsilon) {}

  at::Tensor forward(const at::Tensor& x, at::ScalarType precision, const Pass& pass) const {
    return ops::rms_norm(x, weight_, epsilon_, precision, pass);
  }

 private:
  at::Tensor weight_;
  double epsilon_;
};

class T5Block : public Module {
 public:
  explicit T5Block(const EncoderShape& shape)
      : shape_(shape),
        attention_norm_(add_module<RmsNorm>("attention_norm", shape)),
        qkv_(add_module<Linear>("qkv", shape.width, 3 * shape.attention_width(), /*bias=*/false, kQkvGain)),
        attended_(add_module<Linear>("attended", shape.attention_width(), shape.width, /*bias=*/false)),
        feed_norm_(add_module<RmsNorm>("feed_norm", shape)),
        up_(add_module<Linear>("up", shape.width, (shape.gated ? 2 : 1) * shape.inner_width, /*bias=*/false)),
        down_(add_module<Linear>("down", shape.inner_width, shape.width, /*bias=*/false)) {}

  at::Tensor forward(at::Tensor x, const ops::TextAttention& attend, const Pass& pass) const {
    const at::Tensor qkv = qkv_->forward(attention_norm_->forward(x, pass.precision, pass), pass);
    const at::Tensor heads = attend(qkv, shape_.heads, shape_.head_width, /*scale=*/1);
    x = x + ops::dropout(attended_->forward(heads, pass), pass.encoder_dropout, pass);

    const at::Tensor up = up_->forward(feed_norm_->forward(x, pass.precision, pass), pass);
    const at::Tensor inner = ops::activate(up, shape_.activation, shape_.gated, pass);
    // T5's sums here pass float16's largest number.
    const at::Tensor down = pass.precision == at::kHalf ? down_->forward(inner) : down_->forward(inner, pass);
    return x + ops::dropout(down, pass.encoder_dropout, pass);
  }

 private:
  static constexpr double kQkvGain = 0.4;  // below the usual, since T5 does not scale its scores down

  EncoderShape shape_;
  std::shared_ptr<RmsNorm> attention_norm_;
  std::shared_ptr<Linear> qkv_;
  std::shared_ptr<Linear> attended_;
  std::shared_ptr<RmsNorm> feed_norm_;
  std::shared_ptr<Linear> up_;
  std::shared_ptr<Linear> down_;
};

class T5 : public TextEncoder {
 public:
  explicit T5(const EncoderShape& shape)
      : TextEncoder(shape),
        // Not learned: the fast attention kernels give no gradient for a bias.
        positions_(add_buffer("positions", {shape.positions, shape.heads}, {.deviation = 2})),
        buckets_(add_constant("buckets", distance_buckets(shape))),
        norm_(add_module<RmsNorm>("norm", shape)) {
    for (int layer = 0; layer < shape.layers; ++layer)
      blocks_.push_back(add_module<T5Block>(fmt::format("blocks.{}", layer), shape));
  }

  at::Tensor forward(const PackedText& text, const Pass& pass) override {
    const ops::TextAttention attend(text, at::embedding(positions_, buckets_), pass);
    at::Tensor x = ops::dropout(embed(text), pass.encoder_dropout, pass);
    for (const auto& block : blocks_) x = block->forward(x, attend, pass);
    return norm_->forward(x, at::kFloat, pass);
  }

  static EncoderShape read_shape(const HubConfig& config) {
    // As in transformers, two other keys follow from this one, unless the config gives them.
    const bool is_mt5 = config.json["model_type"] == "mt5";
    const auto feed = config.value_or<std::string>("feed_forward_proj", is_mt5 ? "gated-gelu" : "relu");
    const std::string activation = feed == "gated-gelu" ? "gelu_new" : feed.substr(feed.find('-') + 1);
    return {.activation = config.activation("dense_act_fn", activation),
            .gated = config.value_or("is_gated_act", feed.starts_with("gated-")),
            .vocabulary = config.integer("vocab_size"),
            .width = config.integer("d_model"),
            .layers = config.integer("num_layers"),
            .heads = config.integer("num_heads"),
            .head_width = config.integer("d_kv"),
            .inner_width = config.integer("d_ff"),
            .positions = config.value_or("relative_attention_num_buckets", 32),
            .longest_distance = config.value_or("relative_attention_max_distance", 128),
            .epsilon = config.value_or("layer_norm_epsilon", 1e-6)};
  }

  static NamedTensors convert_weights(HubWeights& hub, const EncoderShape& shape) {
    NamedTensors weights = {{"words", hub[hub.has("shared.weight") ? "shared.weight" : "encoder.embed_tokens.weight"]},
                            {"positions", hub["encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]},
                            {"norm.weight", hub["encoder.final_layer_norm.weight"]}};
    for (int layer = 0; layer < shape.layers; ++layer) {
      const auto theirs = [&](const char* name) {
        return hub[fmt::format("encoder.block.{}.layer.{}.weight", layer, name)];
      };
      const auto ours = [&](const char* name) -> at::Tensor& {
        return weights[fmt::format("blocks.{}.{}.weight", layer, name)];
      };
      ours("qkv") = at::cat({theirs("0.SelfAttention.q"), theirs("0.SelfAttention.k"), theirs("0.SelfAttention.v")});
      ours("attended") = theirs("0.SelfAttention.o");
      ours("attention_norm") = theirs("0.layer_norm");
      ours("up") = shape.gated ? at::cat({theirs("1.DenseReluDense.wi_0"), theirs("1.DenseReluDense.wi_1")})
                               : theirs("1.DenseReluDense.wi");
      ours("down") = theirs("1.DenseReluDense.wo");
      ours("feed_norm") = theirs("1.layer_norm");
    }
    return weights;
  }

 private:
  at::Tensor positions_;  // [buckets, heads]
  at::Tensor buckets_;
  std::shared_ptr<RmsNorm> norm_;
  std::vector<std::shared_ptr<T5Block>> blocks_;
};

const RegisterEncoder<T5> kT5("t5", {"t5", "mt5"});

}  // namespace
}  // namespace miva
