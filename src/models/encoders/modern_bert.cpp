// ModernBERT: rotary positions, a gated feed-forward layer, and layers that attend only to the tokens nearby.

#include <cmath>

#include "base/text.h"
#include "models/encoders/text_encoder.h"

namespace miva {
namespace {

// `EncoderShape::options`, for this family.
struct ModernBertOptions {
  std::vector<bool> local_layers;
  double global_theta = 0;
  double local_theta = 0;
  bool norm_bias = false;
  bool attention_bias = false;
  bool feed_bias = false;

  Json json() const {
    return {{"local_layers", local_layers}, {"global_theta", global_theta},     {"local_theta", local_theta},
            {"norm_bias", norm_bias},       {"attention_bias", attention_bias}, {"feed_bias", feed_bias}};
  }

  static ModernBertOptions of(const EncoderShape& shape) {
    const Json& json = shape.options;
    return {json.at("local_layers"), json.at("global_theta"),   json.at("local_theta"),
            json.at("norm_bias"),    json.at("attention_bias"), json.at("feed_bias")};
  }
};

// [head_width / 2]
at::Tensor rotary_frequencies(double theta, int head_width) {
  return at::pow(theta, at::arange(0, head_width, 2, at::kFloat) / head_width).reciprocal();
}

// Turns each pair of a query's or key's values by an angle that grows with the token's position.
class Rotation {
 public:
  Rotation(const PackedText& text, const at::Tensor& frequencies) {
    const at::Tensor angles = (text.positions.unsqueeze(-1).to(at::kFloat) * frequencies).unsqueeze(2);
    cosines_ = angles.cos();
    sines_ = angles.sin();
  }

  // [rows, tokens, 3 * heads * head_width] -> the same
  at::Tensor operator()(const at::Tensor& qkv, const EncoderShape& shape) const {
    const auto parts = qkv.unflatten(-1, {3L * shape.heads, shape.head_width})
                           .split_with_sizes({2L * shape.heads, shape.heads}, /*dim=*/2);
    const auto halves = parts[0].chunk(2, -1);
    const at::Tensor turned =
        at::cat({halves[0] * cosines_ - halves[1] * sines_, halves[1] * cosines_ + halves[0] * sines_}, -1);
    return at::cat({turned.to(qkv.scalar_type()), parts[1]}, 2).flatten(2);
  }

 private:
  at::Tensor cosines_;  // [rows, tokens, 1, head_width / 2]
  at::Tensor sines_;
};

class ModernBertBlock : public Module {
 public:
  // The first block follows the embeddings' norm, and has none of its own.
  ModernBertBlock(const EncoderShape& shape, const ModernBertOptions& options, bool is_first)
      : shape_(shape),
        attention_norm_(is_first
                            ? nullptr
                            : add_module<LayerNorm>("attention_norm", shape.width, shape.epsilon, options.norm_bias)),
        qkv_(add_module<Linear>("qkv", shape.width, 3 * shape.attention_width(), options.attention_bias)),
        attended_(add_module<Linear>("attended", shape.attention_width(), shape.width, options.attention_bias)),
        feed_norm_(add_module<LayerNorm>("feed_norm", shape.width, shape.epsilon, options.norm_bias)),
        up_(add_module<Linear>("up", shape.width, 2 * shape.inner_width, options.feed_bias)),
        down_(add_module<Linear>("down", shape.inner_width, shape.width, options.feed_bias)) {}

  at::Tensor forward(at::Tensor x, const ops::TextAttention& attend, const Rotation& rotate, const Pass& pass) const {
    const at::Tensor qkv = qkv_->forward(attention_norm_ ? attention_norm_->forward(x) : x, pass);
    const at::Tensor heads =
        attend(rotate(qkv, shape_), shape_.heads, shape_.head_width, 1 / std::sqrt(shape_.head_width));
    x = x + ops::dropout(attended_->forward(heads, pass), pass.encoder_dropout, pass);

    const at::Tensor up = up_->forward(feed_norm_->forward(x), pass);
    const at::Tensor inner = ops::activate(up, shape_.activation, /*gated=*/true, pass);
    return x + ops::dropout(down_->forward(inner, pass), pass.encoder_dropout, pass);
  }

 private:
  EncoderShape shape_;
  std::shared_ptr<LayerNorm> attention_norm_;
  std::shared_ptr<Linear> qkv_;
  std::shared_ptr<Linear> attended_;
  std::shared_ptr<LayerNorm> feed_norm_;
  std::shared_ptr<Linear> up_;
  std::shared_ptr<Linear> down_;
};

// A bias by offset that hides the keys beyond `longest_distance`. See `ops::TextAttention`.
at::Tensor local_window(const EncoderShape& shape) {
  const int longest = shape.longest_distance;
  const at::Tensor is_beyond = at::arange(-longest - 1, longest + 2).abs().gt(longest);
  return (is_beyond.to(at::kFloat) * ops::TextAttention::kUnseen).unsqueeze(1).repeat({1, shape.heads});
}

// Transformers 5 writes these under rope_parameters, and earlier releases under keys of their own.
double rope_theta(const HubConfig& config, const char* layer_type, const char* old_key, double fallback) {
  const Json rope = config.value_or("rope_parameters", Json::object()).value(layer_type, Json::object());
  if (rope.value("rope_type", "default") != "default" || !config.value_or("rope_scaling", Json()).is_null())
    refuse("{}: rope_type or rope_scaling stretches its positions; choose a model with the default ones", config.place);
  return member_or(rope, "rope_theta", config.value_or(old_key, fallback), config.place);
}

std::vector<bool> local_layers(const HubConfig& config) {
  const int layers = config.integer("num_hidden_layers");
  const int period = std::max(1, config.value_or("global_attn_every_n_layers", 3));
  const auto types = config.value_or<std::vector<std::string>>("layer_types", {});
  const auto local = std::ranges::count(types, "sliding_attention");
  if (!types.empty() && (std::ssize(types) != layers || local + std::ranges::count(types, "full_attention") != layers))
    refuse("{}: layer_types must have full_attention or sliding_attention for each layer", config.place);
  std::vector<bool> is_local(std::max(0, layers));
  for (int layer = 0; layer < layers; ++layer)
    is_local[layer] = types.empty() ? layer % period != 0 : types[layer] == "sliding_attention";
  return is_local;
}

class ModernBert : public TextEncoder {
 public:
  explicit ModernBert(const EncoderShape& shape)
      : TextEncoder(shape),
        options_(ModernBertOptions::of(shape)),
        global_frequencies_(add_constant("global", rotary_frequencies(options_.global_theta, shape.head_width))),
        local_frequencies_(add_constant("local", rotary_frequencies(options_.local_theta, shape.head_width))),
        window_(add_constant("window", local_window(shape))),
        embedding_norm_(add_module<LayerNorm>("embedding_norm", shape.width, shape.epsilon, options_.norm_bias)),
        norm_(add_module<LayerNorm>("norm", shape.width, shape.epsilon, options_.norm_bias)) {
    for (int layer = 0; layer < shape.layers; ++layer)
      blocks_.push_back(add_module<ModernBertBlock>(fmt::format("blocks.{}", layer), shape, options_, layer == 0));
  }

  at::Tensor forward(const PackedText& text, const Pass& pass) override {
    const ops::TextAttention global(text, /*by_offset=*/{}, pass);
    const ops::TextAttention local(text, window_, pass);
    const Rotation global_rotation(text, global_frequencies_);
    const Rotation local_rotation(text, local_frequencies_);
    at::Tensor x = ops::dropout(embedding_norm_->forward(embed(text)), pass.encoder_dropout, pass);
    for (size_t layer = 0; layer < blocks_.size(); ++layer) {
      const bool is_local = options_.local_layers.at(layer);
      x = blocks_[layer]->forward(x, is_local ? local : global, is_local ? local_rotation : global_rotation, pass);
    }
    return norm_->forward(x);
  }

  std::optional<int> longest_text() const override { return shape().positions; }

  static EncoderShape read_shape(const HubConfig& config) {
    const int width = config.integer("hidden_size");
    const int heads = config.integer("num_attention_heads");
    const ModernBertOptions options{.local_layers = local_layers(config),
                                    .global_theta = rope_theta(config, "full_attention", "global_rope_theta", 160000),
                                    .local_theta = rope_theta(config, "sliding_attention", "local_rope_theta", 10000),
                                    .norm_bias = config.value_or("norm_bias", false),
                                    .attention_bias = config.value_or("attention_bias", false),
                                    .feed_bias = config.value_or("mlp_bias", false)};
    return {.activation = config.activation("hidden_activation", "gelu"),
            .vocabulary = config.integer("vocab_size"),
            .width = width,
            .layers = config.integer("num_hidden_layers"),
            .heads = heads,
            .head_width = width / std::max(1, heads),
            .inner_width = config.integer("intermediate_size"),
            .positions = config.integer("max_position_embeddings"),
            .longest_distance = config.value_or("sliding_window", config.value_or("local_attention", 128) / 2),
            .epsilon = config.value_or("norm_eps", 1e-5),
            .options = options.json()};
  }

  static NamedTensors convert_weights(HubWeights& hub, const EncoderShape& shape) {
    const ModernBertOptions options = ModernBertOptions::of(shape);
    NamedTensors weights = {{"words", hub["embeddings.tok_embeddings.weight"]}};
    const auto take = [&](const std::string& ours, const std::string& theirs, bool bias) {
      weights[ours + ".weight"] = hub[theirs + ".weight"];
      if (bias) weights[ours + ".bias"] = hub[theirs + ".bias"];
    };
    take("embedding_norm", "embeddings.norm", options.norm_bias);
    take("norm", "final_norm", options.norm_bias);
    for (int layer = 0; layer < shape.layers; ++layer) {
      const std::string ours = fmt::format("blocks.{}.", layer);
      const std::string theirs = fmt::format("layers.{}.", layer);
      if (layer > 0) take(ours + "attention_norm", theirs + "attn_norm", options.norm_bias);
      take(ours + "qkv", theirs + "attn.Wqkv", options.attention_bias);
      take(ours + "attended", theirs + "attn.Wo", options.attention_bias);
      take(ours + "feed_norm", theirs + "mlp_norm", options.norm_bias);
      take(ours + "up", theirs + "mlp.Wi", options.feed_bias);
      take(ours + "down", theirs + "mlp.Wo", options.feed_bias);
    }
    return weights;
  }

 private:
  ModernBertOptions options_;
  at::Tensor global_frequencies_;
  at::Tensor local_frequencies_;
  at::Tensor window_;
  std::shared_ptr<LayerNorm> embedding_norm_;
  std::shared_ptr<LayerNorm> norm_;
  std::vector<std::shared_ptr<ModernBertBlock>> blocks_;
};

const RegisterEncoder<ModernBert> kModernBert("modernbert", {"modernbert"});

}  // namespace
}  // namespace miva
