#include "models/kernels/int8_weight.h"

#include <ATen/Parallel.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/full.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>

#include <cmath>

#include "base/error.h"
#include "models/kernels/onednn.h"
#include "models/kernels/simd.h"

namespace miva {
namespace {

constexpr int kLargestByte = 127;
constexpr int kTokenZero = 128;  // oneDNN is fast only on unsigned tokens
constexpr int64_t kRowsOfThread = 32;

// A few of an encoder's values are many times the others, and would leave those only a few levels. So each token's
// largest are multiplied apart, unrounded. On MiniLM and Flan-T5 that halves the error.
constexpr size_t kOutliers = 2;

struct RoundedToken {
  float scale = 0;
  std::array<uint32_t, kOutliers> places{};  // of its outliers
  std::array<float, kOutliers> values{};
};

// A value's size in the high half and its place in the low one, so that a plain maximum finds both. NaN is the largest.
constexpr uint32_t kPlaceBits = 0xffff;

[[gnu::always_inline]] inline uint32_t largest_key_below(uint32_t bound, const float* row, uint32_t width) {
  uint32_t largest = 0;
#pragma omp simd reduction(max : largest)
  for (uint32_t i = 0; i < width; ++i) {
    const uint32_t key = (std::bit_cast<uint32_t>(std::abs(row[i])) & ~kPlaceBits) | i;
    const uint32_t counted = key < bound ? key : 0;
    largest = counted > largest ? counted : largest;
  }
  return largest;
}

MIVA_SIMD RoundedToken round_token(const float* row, uint32_t width, uint8_t* bytes) {
  RoundedToken token;
  uint32_t key = UINT32_MAX;
  for (size_t i = 0; i < kOutliers; ++i) {
    key = largest_key_below(key, row, width);
    token.places[i] = key & kPlaceBits;
    token.values[i] = row[token.places[i]];
  }
  const float peak = std::max(std::bit_cast<float>(largest_key_below(key, row, width) | kPlaceBits), 1e-30F);
  token.scale = peak / kLargestByte;
  const float factor = 1 / token.scale;
#pragma omp simd
  for (uint32_t i = 0; i < width; ++i)
    bytes[i] = static_cast<uint8_t>(std::bit_cast<uint32_t>((row[i] * factor) + fused::kRounder) + kTokenZero);
  for (const uint32_t place : token.places) bytes[place] = kTokenZero;
  return token;
}

// `row` is the product of the token's bytes. columns: [inputs, width]; scales and bias: [width]
MIVA_SIMD void finish_row(float* row, int64_t width, const RoundedToken& token, const int8_t* columns,
                          const float* scales, const float* bias) {
  static_assert(kOutliers == 2);
  const int8_t* first = columns + (token.places[0] * width);
  const int8_t* second = columns + (token.places[1] * width);
  const float scale = token.scale;
  const float a = token.values[0];
  const float b = token.values[1];
#pragma omp simd
  for (int64_t i = 0; i < width; ++i)
    row[i] = (row[i] * scale) +
             (scales[i] * ((a * static_cast<float>(first[i])) + (b * static_cast<float>(second[i])))) + bias[i];
}

at::Tensor pack_bytes(const at::Tensor& weight) {
  const auto packed = call_onednn("onednn::qlinear_prepack", {weight, c10::IValue()});
  if (!packed) refuse("--precision int8 needs a PyTorch with oneDNN, and this one has none; use float32");
  return *packed;
}

at::Tensor multiply_bytes(const at::Tensor& tokens, const at::Tensor& packed, const at::Tensor& scales) {
  static const at::Tensor no_offset = at::zeros({1}, at::kLong);
  return call_onednn("onednn::qlinear_pointwise",
                     {tokens, 1.0, kTokenZero, packed, scales, no_offset, c10::IValue(), 1.0, 0, at::kFloat, "none",
                      c10::List<std::optional<at::Scalar>>(), ""})
      .value_or(at::Tensor());
}

// A CPU without VNNI adds pairs of products in 16 bits, which holds them only if the weights keep to 7.
int largest_weight() {
  static const int largest = [] {
    constexpr int64_t kSide = 64;
    const at::Tensor tokens = at::full({kSide, kSide}, kTokenZero + kLargestByte, at::kByte);
    const at::Tensor weight = pack_bytes(at::full({kSide, kSide}, kLargestByte, at::kChar));
    const at::Tensor sums = multiply_bytes(tokens, weight, at::ones({kSide}));
    return sums.eq(kSide * kLargestByte * kLargestByte).all().item<bool>() ? kLargestByte : kLargestByte / 2;
  }();
  return largest;
}

}  // namespace

Int8Weight::Int8Weight(const at::Tensor& weight, const at::Tensor& bias)
    : scales_(weight.abs().amax(1).clamp_min(1e-30) / largest_weight()),
      bias_(bias.defined() ? bias : at::zeros({weight.size(0)})) {
  if (weight.size(1) > kPlaceBits) refuse("--precision int8 is for layers of up to {} inputs; use float32", kPlaceBits);
  const at::Tensor bytes = (weight / scales_.unsqueeze(1)).round_().to(at::kChar);
  packed_ = pack_bytes(bytes);
  columns_ = bytes.t().contiguous();
}

at::Tensor Int8Weight::multiply(const at::Tensor& x) const {
  const at::Tensor rows = x.reshape({-1, x.size(-1)}).contiguous();
  const int64_t inputs = rows.size(1);
  const at::Tensor bytes = at::empty(rows.sizes(), at::kByte);
  std::vector<RoundedToken> tokens(rows.size(0));
  at::parallel_for(
      0, rows.size(0), kRowsOfThread,
      [&, from = rows.const_data_ptr<float>(), to = bytes.data_ptr<uint8_t>()](int64_t first, int64_t last) {
        for (int64_t row = first; row < last; ++row)
          tokens[row] = round_token(from + (row * inputs), static_cast<uint32_t>(inputs), to + (row * inputs));
      });
  const at::Tensor product = multiply_bytes(bytes, packed_, scales_);
  const int64_t outputs = product.size(1);
  at::parallel_for(0, rows.size(0), kRowsOfThread, [&, to = product.data_ptr<float>()](int64_t first, int64_t last) {
    for (int64_t row = first; row < last; ++row)
      finish_row(to + (row * outputs), outputs, tokens[row], columns_.const_data_ptr<int8_t>(),
                 scales_.const_data_ptr<float>(), bias_.const_data_ptr<float>());
  });
  return product.unflatten(0, x.sizes().slice(0, x.dim() - 1));
}

}  // namespace miva
