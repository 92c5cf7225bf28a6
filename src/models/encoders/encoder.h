#pragma once

#include <optional>
#include <vector>

#include "models/layers.h"
#include "models/spec.h"

namespace miva {

// Several texts share each row, so that little padding is computed. All three are [rows, tokens] and hold integers.
struct PackedText {
  at::Tensor ids;        // negative for a seat
  at::Tensor positions;  // within the token's own text
  at::Tensor texts;      // which text; a token attends only to tokens with the same number
};

// The encoder of T5, or of BERT and XLM-R, with an embedding for each seat beside the words'.
class Encoder {
 public:
  Encoder(Parameters& parameters, const EncoderShape& shape);

  at::Tensor operator()(const PackedText& text, const Pass& pass) const;  // [rows, tokens, width]
  void keep_only_for_prediction() const;                                  // see `Linear`

 private:
  struct Block {
    Linear qkv;
    Linear attended;
    Norm attention_norm;
    Linear up;
    Linear down;
    Norm feed_norm;
  };

  // What attention needs to know of the texts: for the fused kernel, or else as one bias.
  struct Layout {
    at::Tensor texts;
    at::Tensor by_offset;
    at::Tensor bias;  // [rows, heads or 1, tokens, tokens]
  };

  Layout lay_out(const PackedText& text, const Pass& pass) const;
  at::Tensor attend(const Block& block, const at::Tensor& x, const Layout& layout, const Pass& pass) const;
  at::Tensor feed(const Block& block, const at::Tensor& x, const Pass& pass) const;

  EncoderShape shape_;
  bool is_t5_;
  at::Tensor words_;
  at::Tensor seats_;
  at::Tensor positions_;  // T5: [buckets, heads]; BERT: [positions, width]
  at::Tensor buckets_;    // T5: the bucket of each distance
  Norm norm_;             // T5: after the blocks; BERT: before them
  std::vector<Block> blocks_;
};

}  // namespace miva
