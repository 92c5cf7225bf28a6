#include "models/kernels/int8_weight.h"

#include <ATen/Parallel.h>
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

// Writes round(row / scale) + zero, and gives the scale: that with which the largest value becomes `largest`.
MIVA_SIMD float round_row(const float* row, int64_t width, int largest, int zero, uint8_t* bytes) {
  float peak = 0;
  float nan_if_not_finite = 0;
#pragma omp simd reduction(max : peak) reduction(+ : nan_if_not_finite)
  for (int64_t i = 0; i < width; ++i) {
    peak = std::abs(row[i]) > peak ? std::abs(row[i]) : peak;
    nan_if_not_finite += row[i] * 0;
  }
  const float factor = peak > 1e-30F ? static_cast<float>(largest) / peak : 0;
#pragma omp simd
  for (int64_t i = 0; i < width; ++i)
    bytes[i] = static_cast<uint8_t>(std::bit_cast<int>((row[i] * factor) + fused::kRounder) + zero);
  return (peak / static_cast<float>(largest)) + nan_if_not_finite;
}

MIVA_SIMD void rescale_row(float* row, int64_t width, float scale, const float* bias) {
#pragma omp simd
  for (int64_t i = 0; i < width; ++i) row[i] = (row[i] * scale) + (bias == nullptr ? 0 : bias[i]);
}

struct RoundedRows {
  at::Tensor bytes;   // [rows, width]
  at::Tensor scales;  // [rows]
};

RoundedRows round_rows(const at::Tensor& values, int largest, int zero) {
  const at::Tensor rows = values.reshape({-1, values.size(-1)}).contiguous();
  const RoundedRows rounded{at::empty(rows.sizes(), at::kByte), at::empty({rows.size(0)}, at::kFloat)};
  const int64_t width = rows.size(1);
  at::parallel_for(0, rows.size(0), kRowsOfThread, [&](int64_t first, int64_t last) {
    const auto* from = rows.const_data_ptr<float>();
    auto* bytes = rounded.bytes.data_ptr<uint8_t>();
    auto* scales = rounded.scales.data_ptr<float>();
    for (int64_t row = first; row < last; ++row)
      scales[row] = round_row(from + (row * width), width, largest, zero, bytes + (row * width));
  });
  return rounded;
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

Int8Weight::Int8Weight(const at::Tensor& weight) {
  const RoundedRows rounded = round_rows(weight, largest_weight(), /*zero=*/0);
  packed_ = pack_bytes(rounded.bytes.view(at::kChar));
  scales_ = rounded.scales;
}

at::Tensor Int8Weight::multiply(const at::Tensor& x, const at::Tensor& bias) const {
  const RoundedRows tokens = round_rows(x, kLargestByte, kTokenZero);
  const at::Tensor product = multiply_bytes(tokens.bytes, packed_, scales_);
  const int64_t width = product.size(1);
  at::parallel_for(0, product.size(0), kRowsOfThread, [&](int64_t first, int64_t last) {
    auto* rows = product.data_ptr<float>();
    const auto* scales = tokens.scales.const_data_ptr<float>();
    const auto* shifts = bias.defined() ? bias.const_data_ptr<float>() : nullptr;
    for (int64_t row = first; row < last; ++row) rescale_row(rows + (row * width), width, scales[row], shifts);
  });
  return product.unflatten(0, x.sizes().slice(0, x.dim() - 1));
}

}  // namespace miva
