#include "models/encoders/pretrained.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

#include <array>

#include "base/json.h"
#include "base/text.h"
#include "hub/hub.h"
#include "models/model.h"

namespace miva {
namespace {

std::string activation_named(const std::string& name, const std::string& place) {
  if (name == "relu" || name == "gelu") return name;
  if (name == "gelu_new" || name == "gelu_pytorch_tanh") return "gelu_tanh";
  refuse("{}: the activation {} is not supported; choose a model with relu, gelu or gelu_new", place, quote(name));
}

EncoderShape t5_shape(const Json& config, bool is_mt5, const std::string& place) {
  // As in transformers, two other keys follow from this one, unless the config gives them.
  const auto feed = member_or<std::string>(config, "feed_forward_proj", is_mt5 ? "gated-gelu" : "relu", place);
  const std::string activation = feed == "gated-gelu" ? "gelu_new" : feed.substr(feed.find('-') + 1);
  return {.family = "t5",
          .activation = activation_named(member_or(config, "dense_act_fn", activation, place), place),
          .gated = member_or(config, "is_gated_act", feed.starts_with("gated-"), place),
          .vocabulary = member_as<int>(config, "vocab_size", place),
          .width = member_as<int>(config, "d_model", place),
          .layers = member_as<int>(config, "num_layers", place),
          .heads = member_as<int>(config, "num_heads", place),
          .head_width = member_as<int>(config, "d_kv", place),
          .inner_width = member_as<int>(config, "d_ff", place),
          .positions = member_or(config, "relative_attention_num_buckets", 32, place),
          .longest_distance = member_or(config, "relative_attention_max_distance", 128, place),
          .epsilon = member_or(config, "layer_norm_epsilon", 1e-6, place)};
}

EncoderShape bert_shape(const Json& config, bool is_xlm_r, const std::string& place) {
  const int width = member_as<int>(config, "hidden_size", place);
  const int heads = member_as<int>(config, "num_attention_heads", place);
  return {.family = "bert",
          .activation = activation_named(member_or<std::string>(config, "hidden_act", "gelu", place), place),
          .gated = false,
          .xlm_r_ids = true,
          .vocabulary = member_as<int>(config, "vocab_size", place),
          .width = width,
          .layers = member_as<int>(config, "num_hidden_layers", place),
          .heads = heads,
          .head_width = width / std::max(1, heads),
          .inner_width = member_as<int>(config, "intermediate_size", place),
          .positions = member_as<int>(config, "max_position_embeddings", place),
          .first_position = is_xlm_r ? member_or(config, "pad_token_id", 1, place) + 1 : 0,
          .epsilon = member_or(config, "layer_norm_eps", 1e-12, place)};
}

EncoderShape read_shape(const fs::path& path) {
  const std::string place = path.string();
  const Json config = read_json(path);
  const auto type = member_as<std::string>(config, "model_type", place);
  if (type != "t5" && type != "mt5" && type != "bert" && type != "xlm-roberta") {
    refuse("{}: model_type is {}; choose a T5 or XLM-R model, such as google/flan-t5-small", place, quote(type));
  }
  if (member_or(config, "is_decoder", false, place))
    refuse("{}: is_decoder is true, so its tokens see only those before them; choose an encoder", place);
  if (const auto kind = member_or<std::string>(config, "position_embedding_type", "absolute", place);
      kind != "absolute")
    refuse("{}: position_embedding_type is {}; choose a model with absolute ones", place, quote(kind));
  EncoderShape shape =
      type.ends_with("t5") ? t5_shape(config, type == "mt5", place) : bert_shape(config, type != "bert", place);
  Fields::read_all(Fields::write_all(shape), place, shape);  // for its limits
  return shape;
}

// The hub's tensors, whichever task's head they were saved with.
class HubWeights {
 public:
  explicit HubWeights(const fs::path& path) : tensors_(read_safetensors(path)), place_(path.string()) {}

  at::Tensor operator[](const std::string& name) const {
    for (const char* prefix : {"", "roberta.", "bert.", "transformer."}) {
      if (const auto found = tensors_.find(prefix + name); found != tensors_.end()) return found->second.to(at::kFloat);
    }
    if (name == "shared.weight") return (*this)["encoder.embed_tokens.weight"];
    refuse("{} has no tensor {}; it does not belong with its config.json, so get both again", place_, name);
  }

 private:
  NamedTensors tensors_;
  std::string place_;
};

NamedTensors t5_weights(const HubWeights& hub, const EncoderShape& shape) {
  NamedTensors weights = {
      {"encoder.words", hub["shared.weight"]},
      {"encoder.positions", hub["encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]},
      {"encoder.norm.weight", hub["encoder.final_layer_norm.weight"]}};
  for (int layer = 0; layer < shape.layers; ++layer) {
    const auto theirs = [&](const char* name) {
      return hub[fmt::format("encoder.block.{}.layer.{}.weight", layer, name)];
    };
    const auto ours = [&](const char* name) -> at::Tensor& {
      return weights[fmt::format("encoder.blocks.{}.{}.weight", layer, name)];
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

NamedTensors bert_weights(const HubWeights& hub, const EncoderShape& shape) {
  // Every token has the first token type, so its embedding can join the positions'.
  NamedTensors weights = {{"encoder.words", hub["embeddings.word_embeddings.weight"]},
                          {"encoder.positions", hub["embeddings.position_embeddings.weight"] +
                                                    hub["embeddings.token_type_embeddings.weight"][0]}};
  for (const char* kind : {"weight", "bias"}) {
    weights[fmt::format("encoder.norm.{}", kind)] = hub[fmt::format("embeddings.LayerNorm.{}", kind)];
    for (int layer = 0; layer < shape.layers; ++layer) {
      const auto theirs = [&](const char* name) {
        return hub[fmt::format("encoder.layer.{}.{}.{}", layer, name, kind)];
      };
      const auto ours = [&](const char* name) -> at::Tensor& {
        return weights[fmt::format("encoder.blocks.{}.{}.{}", layer, name, kind)];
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

// Seats start as first names, which the encoder already knows to be people.
at::Tensor seat_embeddings(const at::Tensor& words, const Tokenizer& tokenizer) {
  constexpr std::array<const char*, kSeats> kNames = {"Alex", "Sam", "Chris", "Jordan", "Kim", "Lee",
                                                      "Ben",  "Tom", "Anna",  "Max",    "Joe", "Maria"};
  std::vector<at::Tensor> seats;
  seats.reserve(kSeats);
  for (const char* name : kNames) seats.push_back(words.index_select(0, at::tensor(tokenizer.encode(name))).mean(0));
  return at::stack(seats);
}

}  // namespace

bool is_miva_model(const fs::path& path) {
  return fs::is_regular_file(path) || fs::exists(path / "provenance.json") || fs::exists(path / "model.json");
}

Pretrained load_pretrained(const std::string& model) {
  if (const fs::path path = model; is_miva_model(path)) {
    const auto run = load_model(path);
    return {run->spec.encoder, run->tokenizer, run->parameters.named(),
            fs::is_directory(path) ? path / "weights.safetensors" : path};
  }
  const EncoderShape shape = read_shape(model_file(model, "config.json"));
  const fs::path pieces = model_file(model, shape.xlm_r_ids ? "sentencepiece.bpe.model" : "spiece.model");
  Tokenizer tokenizer(read_bytes(pieces), shape.id_layout(), pieces.string());

  const fs::path file = model_file(model, "model.safetensors");
  const HubWeights hub(file);
  NamedTensors weights = shape.family == "t5" ? t5_weights(hub, shape) : bert_weights(hub, shape);
  const at::Tensor words = weights["encoder.words"];
  if (tokenizer.size() > words.size(0)) {
    refuse("{} has {} pieces and {} embeds only {}; they belong to different models", pieces.string(), tokenizer.size(),
           file.string(), words.size(0));
  }
  weights["encoder.seats"] = seat_embeddings(words, tokenizer);
  return {shape, std::move(tokenizer), std::move(weights), file};
}

}  // namespace miva
