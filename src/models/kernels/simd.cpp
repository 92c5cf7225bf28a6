#include "models/kernels/simd.h"

#include "base/error.h"

namespace miva::fused {
namespace {

MIVA_SIMD void widen(const uint16_t* from, int64_t count, float* to) {
  for (int64_t i = 0; i < count; ++i) to[i] = std::bit_cast<float>(uint32_t{from[i]} << 16);
}

// To the nearest, and to even on a tie. A NaN must stay one, or a diverged run would go unnoticed.
MIVA_SIMD void narrow(const float* from, int64_t count, uint16_t* to) {
  for (int64_t i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<uint32_t>(from[i]);
    const uint32_t rounded = (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
    to[i] = static_cast<uint16_t>((bits & 0x7fffffff) > 0x7f800000 ? 0x7fc0 : rounded);
  }
}

}  // namespace

Floats::Floats(const at::Tensor& tensor)
    : data_(tensor.data_ptr()), is_bfloat16_(tensor.scalar_type() == at::kBFloat16) {
  if (!tensor.is_cpu() || !tensor.is_contiguous() || (!is_bfloat16_ && tensor.scalar_type() != at::kFloat)) {
    fail("a fused kernel was given a tensor that it cannot read");
  }
}

void Floats::read(int64_t start, int64_t count, float* to) const {
  if (is_bfloat16_) return widen(static_cast<const uint16_t*>(data_) + start, count, to);
  std::copy_n(static_cast<const float*>(data_) + start, count, to);
}

void Floats::write(int64_t start, int64_t count, const float* from) const {
  if (is_bfloat16_) return narrow(from, count, static_cast<uint16_t*>(data_) + start);
  std::copy_n(from, count, static_cast<float*>(data_) + start);
}

}  // namespace miva::fused
