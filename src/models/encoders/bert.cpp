// BERT, MiniLM, RoBERTa and XLM-R, which differ only in their tokenizers and in where their positions start.

#include <cmath>

#include "base/text.h"
#include "models/encoders/text_encoder.h"

namespace miva {
namespace {

class BertBlock : public Module {
 public:
  explicit BertBlock(const EncoderShape& shape)
      : shape_(shape),
        qkv_(add_module<Linear>("qkv", shape.width, 3 * shape.attention_width())),
        attended_(add_module<Linear>("attended", shape.attention_width(), shape.width)),
        attention_norm_(add_module<LayerNorm>("attention_norm", shape.width, shape.epsilon)),
        up_(add_module<Linear>("up", shape.width, shape.inner_width)),
        down_(add_module<Linear>("down", shape.inner_width, shape.width)),
        feed_norm_(add_module<LayerNorm>("feed_norm", shape.width, shape.epsilon)) {}

  at::Tensor forward(at::Tensor x, const ops::TextAttention& attend, const Pass& pass) const {
    const at::Tensor heads =
        attend(qkv_->forward(x, pass), shape_.heads, shape_.head_width, 1 / std::sqrt(shape_.head_width));
    x = attention_norm_->forward(x + ops::dropout(attended_->forward(heads, pass), pass.encoder_dropout, pass));

    const at::Tensor inner = ops::activate(up_->forward(x, pass), shape_.activation, /*gated=*/false, pass);
    return feed_norm_->forward(x + ops::dropout(down_->forward(inner, pass), pass.encoder_dropout, pass));
  }

 private:
  EncoderShape shape_;
  std::shared_ptr<Linear> qkv_;
  std::shared_ptr<Linear> attended_;
  std::shared_ptr<LayerNorm> attention_norm_;
  std::shared_ptr<Linear> up_;
  std::shared_ptr<Linear> down_;
  std::shared_ptr<LayerNorm> feed_norm_;
};

class Bert : public TextEncoder {
 public:
  explicit Bert(const EncoderShape& shape)
      : TextEncoder(shape),
        positions_(add_buffer("positions", {shape.positions, shape.width}, {.deviation = 1})),
        embedding_norm_(add_module<LayerNorm>("embedding_norm", shape.width, shape.epsilon)) {
    for (int layer = 0; layer < shape.layers; ++layer)
      blocks_.push_back(add_module<BertBlock>(fmt::format("blocks.{}", layer), shape));
  }

  at::Tensor forward(const PackedText& text, const Pass& pass) override {
    const ops::TextAttention attend(text, /*by_offset=*/{}, pass);
    const at::Tensor positions = at::embedding(positions_, text.positions + shape().first_position);
    at::Tensor x = ops::dropout(embedding_norm_->forward(embed(text) + positions), pass.encoder_dropout, pass);
    for (const auto& block : blocks_) x = block->forward(x, attend, pass);
    return x;
  }

  std::optional<int> longest_text() const override { return shape().positions - shape().first_position; }

  static EncoderShape read_shape(const HubConfig& config) {
    if (const auto kind = config.value_or<std::string>("position_embedding_type", "absolute"); kind != "absolute")
      refuse("{}: position_embedding_type is {}; choose a model with absolute ones", config.place, quote(kind));
    const int width = config.integer("hidden_size");
    const int heads = config.integer("num_attention_heads");
    const bool counts_from_padding = config.json["model_type"] != "bert";
    return {.activation = config.activation("hidden_act", "gelu"),
            .gated = false,
            .vocabulary = config.integer("vocab_size"),
            .width = width,
            .layers = config.integer("num_hidden_layers"),
            .heads = heads,
            .head_width = width / std::max(1, heads),
            .inner_width = config.integer("intermediate_size"),
            .positions = config.integer("max_position_embeddings"),
            .first_position = counts_from_padding ? config.value_or("pad_token_id", 1) + 1 : 0,
            .epsilon = config.value_or("layer_norm_eps", 1e-12)};
  }

  static NamedTensors convert_weights(HubWeights& hub, const EncoderShape& shape) {
    // Every token has the first token type, so its embedding can join the positions'.
    const at::Tensor token_type = hub["embeddings.token_type_embeddings.weight"][0];
    NamedTensors weights = {{"words", hub["embeddings.word_embeddings.weight"]},
                            {"positions", hub["embeddings.position_embeddings.weight"] + token_type}};
    for (const char* kind : {"weight", "bias"}) {
      weights[fmt::format("embedding_norm.{}", kind)] = hub[fmt::format("embeddings.LayerNorm.{}", kind)];
      for (int layer = 0; layer < shape.layers; ++layer) {
        const auto theirs = [&](const char* name) {
          return hub[fmt::format("encoder.layer.{}.{}.{}", layer, name, kind)];
        };
        const auto ours = [&](const char* name) -> at::Tensor& {
          return weights[fmt::format("blocks.{}.{}.{}", layer, name, kind)];
        };
        ours("qkv") =
            at::cat({theirs("attention.self.query"), theirs("attention.self.key"), theirs("attention.self.value")});
        ours("attended") = theirs("attention.output.dense");
        ours("attention_norm") = theirs("attention.output.LayerNorm");
        ours("up") = theirs("intermediate.dense");
        ours("down") = theirs("output.dense");
        ours("feed_norm") = theirs("output.LayerNorm");
      }
    }
    return weights;
  }

 private:
  at::Tensor positions_;  // [positions, width]
  std::shared_ptr<LayerNorm> embedding_norm_;
  std::vector<std::shared_ptr<BertBlock>> blocks_;
};

const RegisterEncoder<Bert> kBert("bert", {"bert", "roberta", "xlm-roberta"});

}  // namespace
}  // namespace miva
