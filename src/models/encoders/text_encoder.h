#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/encoders/hub_model.h"
#include "models/layers.h"
#include "models/spec.h"

namespace miva {

// Tokens in, a vector for each token out. It has an embedding for each seat beside the words'.
class TextEncoder : public Module {
 public:
  virtual at::Tensor forward(const PackedText& text, const Pass& pass) = 0;  // [rows, tokens, width]
  virtual std::optional<int> longest_text() const { return std::nullopt; }   // in tokens

  // The layer of a tensor, by its name within the encoder: 0 for the embeddings and `embedding_norm`, N + 1 for
  // `blocks.N`, and one more than the last block's for all else.
  int layer_of(const std::string& name) const;

  const at::Tensor& words() const { return words_; }
  void keep_only_for_prediction(Precision precision) const;  // see `ops::Product`

 protected:
  explicit TextEncoder(const EncoderShape& shape);

  const EncoderShape& shape() const { return shape_; }
  at::Tensor embed(const PackedText& text) const;  // [rows, tokens, width]

 private:
  EncoderShape shape_;
  at::Tensor words_;
  at::Tensor seats_;
};

// An architecture, and how to get a model of it from the files that transformers saves.
struct EncoderFamily {
  std::vector<std::string> model_types;  // as in config.json
  std::function<EncoderShape(const HubConfig&)> read_shape;
  std::function<NamedTensors(HubWeights&, const EncoderShape&)> convert_weights;  // all but the seats
  std::function<std::shared_ptr<TextEncoder>(const EncoderShape&)> make;
};

std::map<std::string, EncoderFamily>& encoder_families();  // by `EncoderShape::family`
std::shared_ptr<TextEncoder> make_encoder(const EncoderShape& shape);

// A constant of this type makes a family known. `Derived` has `read_shape` and `convert_weights` as static methods.
template <class Derived>
struct RegisterEncoder {
  RegisterEncoder(const char* family, std::initializer_list<const char*> model_types) noexcept {
    encoder_families()[family] = {{model_types.begin(), model_types.end()},
                                  Derived::read_shape,
                                  Derived::convert_weights,
                                  [](const EncoderShape& shape) { return std::make_shared<Derived>(shape); }};
  }
};

}  // namespace miva
