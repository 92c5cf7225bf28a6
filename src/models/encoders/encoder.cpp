#include "models/encoders/encoder.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/where.h>
#include <fmt/format.h>

#include <cmath>

#include "models/kernels/kernels.h"

namespace miva {
namespace {

// T5 tells near distances apart exactly and far ones on a log scale, with half of its buckets for each direction.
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

}  // namespace

Encoder::Encoder(Parameters& parameters, const EncoderShape& shape)
    : shape_(shape),
      is_t5_(shape.family == "t5"),
      words_(parameters.add("encoder.words", {shape.vocabulary, shape.width}, {.deviation = 1})),
      seats_(parameters.add("encoder.seats", {kSeats, shape.width}, {.deviation = 1})),
      // Not learned: the fast attention kernels give no gradient for a bias.
      positions_(parameters.add("encoder.positions", {shape.positions, is_t5_ ? shape.heads : shape.width},
                                {.deviation = 2}, /*learned=*/false)),
      buckets_(is_t5_ ? parameters.add_constant("encoder.buckets", distance_buckets(shape)) : at::Tensor()),
      norm_(parameters, "encoder.norm", shape.width, !is_t5_, shape.epsilon) {
  const int attended = shape.heads * shape.head_width;
  const bool bias = !is_t5_;
  for (int layer = 0; layer < shape.layers; ++layer) {
    const std::string name = fmt::format("encoder.blocks.{}.", layer);
    blocks_.push_back({.qkv = {parameters, name + "qkv", shape.width, 3 * attended, bias, /*gain=*/0.4},
                       .attended = {parameters, name + "attended", attended, shape.width, bias},
                       .attention_norm = {parameters, name + "attention_norm", shape.width, !is_t5_, shape.epsilon},
                       .up = {parameters, name + "up", shape.width, (shape.gated ? 2 : 1) * shape.inner_width, bias},
                       .down = {parameters, name + "down", shape.inner_width, shape.width, bias},
                       .feed_norm = {parameters, name + "feed_norm", shape.width, !is_t5_, shape.epsilon}});
  }
}

void Encoder::keep_only_for_prediction() const {
  for (const Block& block : blocks_) {
    for (const Linear* linear : {&block.qkv, &block.attended, &block.up, &block.down})
      linear->keep_only_for_prediction();
  }
}

Encoder::Layout Encoder::lay_out(const PackedText& text, const Pass& pass) const {
  const at::Tensor by_offset = is_t5_ ? at::embedding(positions_, buckets_) : at::Tensor();
  if (pass.fuses(text.ids)) return {text.texts, by_offset.defined() ? by_offset.detach() : by_offset};
  constexpr double kUnseen = -1e9;
  at::Tensor bias = text.texts.unsqueeze(1).ne(text.texts.unsqueeze(2)).unsqueeze(1).to(at::kFloat) * kUnseen;
  if (is_t5_) {
    const int longest = shape_.longest_distance;
    const at::Tensor offsets = (text.positions.unsqueeze(1) - text.positions.unsqueeze(2)).clamp(-longest, longest);
    bias = (at::embedding(by_offset, offsets + longest).permute({0, 3, 1, 2}) + bias).contiguous();
  }
  return {.bias = bias.to(pass.precision)};
}

at::Tensor Encoder::attend(const Block& block, const at::Tensor& x, const Layout& layout, const Pass& pass) const {
  const at::Tensor qkv = block.qkv(x, pass);
  const double scale = is_t5_ ? 1 : 1 / std::sqrt(shape_.head_width);
  if (pass.fuses(x))
    return block.attended(fused::attend_within_texts(qkv, layout.texts, layout.by_offset, shape_.heads, scale), pass);
  // Each is [rows, heads, tokens, head_width].
  const auto parts = qkv.unflatten(-1, {3 * shape_.heads, shape_.head_width}).transpose(1, 2).chunk(3, 1);
  const at::Tensor heads =
      at::scaled_dot_product_attention(parts[0], parts[1], parts[2], layout.bias, 0, /*is_causal=*/false, scale);
  return block.attended(heads.transpose(1, 2).flatten(2), pass);
}

at::Tensor Encoder::feed(const Block& block, const at::Tensor& x, const Pass& pass) const {
  const auto activate = [&](const at::Tensor& inner) {
    return shape_.activation == "relu" ? inner.relu() : at::gelu(inner, shape_.activation == "gelu" ? "none" : "tanh");
  };
  at::Tensor inner = block.up(x, pass);
  if (!shape_.gated) {
    inner = activate(inner);
  } else if (pass.fuses(x) && shape_.activation == "gelu_tanh") {
    inner = fused::gated_gelu(inner);
  } else {
    const auto halves = inner.chunk(2, -1);
    inner = activate(halves[0]) * halves[1];
  }
  // T5's sums here pass float16's largest number.
  return is_t5_ && pass.precision == at::kHalf ? block.down(inner) : block.down(inner, pass);
}

at::Tensor Encoder::operator()(const PackedText& text, const Pass& pass) const {
  at::Tensor x = at::where(text.ids.lt(0).unsqueeze(-1), at::embedding(seats_, (-text.ids - 1).clamp_min(0)),
                           at::embedding(words_, text.ids.clamp_min(0)));
  if (!is_t5_) x = norm_(x + at::embedding(positions_, text.positions + shape_.first_position));
  x = drop(x, pass.encoder_dropout, pass);
  const Layout layout = lay_out(text, pass);
  const auto add = [&](const at::Tensor& change) {
    return pass.fuses(x) ? fused::add_dropped(x, change, pass.encoder_dropout, pass.random)
                         : x + drop(change, pass.encoder_dropout, pass);
  };
  for (const Block& block : blocks_) {
    if (is_t5_) {
      x = add(attend(block, block.attention_norm(x, pass, pass.precision), layout, pass));
      x = add(feed(block, block.feed_norm(x, pass, pass.precision), pass));
    } else {
      x = block.attention_norm(add(attend(block, x, layout, pass)));
      x = block.feed_norm(add(feed(block, x, pass)));
    }
  }
  return is_t5_ ? norm_(x, pass, at::kFloat) : x;
}

}  // namespace miva
