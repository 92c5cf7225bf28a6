#include "models/kernels/ops.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/rms_norm.h>

#include <cmath>

#include "models/kernels/fused.h"
#include "models/kernels/int8_weight.h"
#include "models/kernels/packed_weight.h"

namespace miva::ops {
namespace {

bool has_kernels(at::Device device, const Pass& pass) { return device.is_cpu() && pass.precision != at::kHalf; }

}  // namespace

at::Tensor dropout(const at::Tensor& x, double probability, const Pass& pass) {
  if (probability <= 0) return x;
  if (!x.is_cpu()) return std::get<0>(at::_fused_dropout(x, /*p=*/1 - probability, pass.random));
  if (!pass.kernels.dropout)
    return x * at::empty_like(x).bernoulli_(1 - probability, pass.random).div_(1 - probability);
  // LibTorch draws 64 bits for each value, on one thread, which took a fifth of a step. A byte each is enough.
  constexpr int64_t kByteValues = 256;
  constexpr int64_t kBytesInDraw = sizeof(int64_t);
  const auto dropped = static_cast<int64_t>(std::round(probability * kByteValues));
  const at::Tensor draws = at::empty({(x.numel() + kBytesInDraw - 1) / kBytesInDraw}, at::kLong)
                               .random_(INT64_MIN, std::optional<int64_t>(), pass.random);
  const at::Tensor bytes = draws.view(at::kByte).slice(0, 0, x.numel()).view(x.sizes());
  const at::Tensor kept = bytes.to(at::kFloat).ge_(dropped);
  return x * kept.mul_(kByteValues / static_cast<double>(kByteValues - dropped)).to(x.scalar_type());
}

at::Tensor rms_norm(const at::Tensor& x, const at::Tensor& weight, double epsilon, at::ScalarType precision,
                    const Pass& pass) {
  if (pass.kernels.rms_norm && has_kernels(x.device(), pass)) return fused::rms_norm(x, weight, epsilon, precision);
  return at::rms_norm(x, weight.sizes(), weight, epsilon).to(precision);
}

at::Tensor activate(const at::Tensor& x, const std::string& activation, bool gated, const Pass& pass) {
  if (gated && activation == "gelu_tanh" && pass.kernels.gated_gelu && has_kernels(x.device(), pass))
    return fused::gated_gelu(x);
  const auto plain = [&](const at::Tensor& values) {
    return activation == "relu" ? values.relu() : at::gelu(values, activation == "gelu" ? "none" : "tanh");
  };
  if (!gated) return plain(x);
  const auto halves = x.chunk(2, -1);
  return plain(halves[0]) * halves[1];
}

Product::Product() : packed_(std::make_shared<PackedWeight>()) {}

at::Tensor Product::operator()(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias,
                               const Pass& pass) const {
  const at::ScalarType precision = pass.precision;
  if (eight_bits_) return eight_bits_->multiply(x);
  if (pass.kernels.products && has_kernels(x.device(), pass) && precision == at::kFloat &&
      !at::GradMode::is_enabled()) {
    if (const auto product = packed_->multiply(x, weight, bias)) return *product;
  }
  return at::linear(x.to(precision), weight.to(precision), bias.defined() ? bias.to(precision) : bias);
}

void Product::keep_only_for_prediction(const at::Tensor& weight, const at::Tensor& bias, Precision precision) {
  if (precision == Precision::kFloat32) return packed_->take_over(weight);
  eight_bits_ = std::make_shared<Int8Weight>(weight, bias);
  weight.set_data(weight.new_empty({0}));
}

bool attends_within_texts(at::Device device, const Pass& pass) {
  return pass.kernels.attention && has_kernels(device, pass);
}

TextAttention::TextAttention(const PackedText& text, const at::Tensor& by_offset, const Pass& pass) {
  if (attends_within_texts(text.ids.device(), pass)) {
    texts_ = text.texts;
    if (by_offset.defined()) by_offset_ = by_offset.detach();
    return;
  }
  const at::Tensor is_other_text = text.texts.unsqueeze(1).ne(text.texts.unsqueeze(2));
  at::Tensor bias = is_other_text.unsqueeze(1).to(at::kFloat) * kUnseen;
  if (by_offset.defined()) {
    const int64_t longest = by_offset.size(0) / 2;
    const at::Tensor offsets = (text.positions.unsqueeze(1) - text.positions.unsqueeze(2)).clamp(-longest, longest);
    bias = (at::embedding(by_offset, offsets + longest).permute({0, 3, 1, 2}) + bias).contiguous();
  }
  bias_ = bias.to(pass.precision);
}

at::Tensor TextAttention::operator()(const at::Tensor& qkv, int heads, int head_width, double scale) const {
  if (texts_.defined()) return fused::attend_within_texts(qkv, texts_, by_offset_, heads, scale);
  // Each is [rows, heads, tokens, head_width].
  const auto parts = qkv.unflatten(-1, {3L * heads, head_width}).transpose(1, 2).chunk(3, 1);
  const at::Tensor attended = at::scaled_dot_product_attention(parts[0], parts[1], parts[2], bias_, /*dropout_p=*/0,
                                                               /*is_causal=*/false, scale);
  return attended.transpose(1, 2).flatten(2);
}

}  // namespace miva::ops
