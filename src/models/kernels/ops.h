#pragma once

#include <ATen/core/Tensor.h>

#include <memory>
#include <string>

#include "models/device.h"
#include "models/inputs/inputs.h"
#include "models/pass.h"

namespace miva {
class Int8Weight;
class PackedWeight;
}  // namespace miva

// The operations for which miva has CPU kernels of its own. Each uses its kernel where the pass allows, and plain
// LibTorch elsewhere: on a GPU, in float16 and in an export. Nothing outside this folder knows which.
namespace miva::ops {

at::Tensor dropout(const at::Tensor& x, double probability, const Pass& pass);

// T5's normalisation of float32 rows, rounded to `precision`.
at::Tensor rms_norm(const at::Tensor& x, const at::Tensor& weight, double epsilon, at::ScalarType precision,
                    const Pass& pass);

// `activation` is relu, gelu or gelu_tanh. If it is `gated`, it is of the first half of each row, times the second.
at::Tensor activate(const at::Tensor& x, const std::string& activation, bool gated, const Pass& pass);

// A linear layer's product, in the pass's precision. It remembers the weight's fastest layout, so each weight needs its
// own.
class Product {
 public:
  Product();

  at::Tensor operator()(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias, const Pass& pass) const;

  // Saves memory on a CPU. The weight can then be neither trained nor saved.
  void keep_only_for_prediction(const at::Tensor& weight, const at::Tensor& bias, Precision precision);

 private:
  std::shared_ptr<PackedWeight> packed_;
  std::shared_ptr<const Int8Weight> eight_bits_;  // if set, it takes the weight's place
};

// Whether attention costs nothing between texts, so that they may all be packed into one row.
bool attends_within_texts(at::Device device, const Pass& pass);

// Attention in which a token sees only its own text. One of these serves all the layers that have the same bias.
class TextAttention {
 public:
  // by_offset: [2 * longest + 1, heads], a bias for each key's offset from its query, which gets no gradient. Offsets
  // beyond `longest` have that of the longest. It may be undefined.
  TextAttention(const PackedText& text, const at::Tensor& by_offset, const Pass& pass);

  // [rows, tokens, 3 * heads * head_width] -> [rows, tokens, heads * head_width]
  at::Tensor operator()(const at::Tensor& qkv, int heads, int head_width, double scale) const;

  static constexpr double kUnseen = -1e9;  // the bias that hides a key

 private:
  at::Tensor texts_;  // these two are for our kernel
  at::Tensor by_offset_;
  at::Tensor bias_;  // and this is for LibTorch's: [rows, heads or 1, tokens, tokens]
};

}  // namespace miva::ops
