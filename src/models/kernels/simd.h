#pragma once

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>

// Compiles a function for each generation of vector instructions. The loader picks the CPU's.
#if defined(__x86_64__) && defined(__GLIBC__)
#define MIVA_SIMD __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define MIVA_SIMD
#endif

namespace miva::fused {

constexpr float kRounder = 12582912;  // adding it leaves the nearest integer in the low bits

// To a few parts in ten million. Unlike std::exp, it vectorises.
[[gnu::always_inline]] inline float exp_of(float x) {
  x = x < -80 ? -80 : x;
  x = x > 80 ? 80 : x;
  const float shifted = (x * std::numbers::log2e_v<float>)+kRounder;
  const float whole = shifted - kRounder;
  const float r = (x - (whole * (355.F / 512))) + (whole * 2.12194440e-4F);  // ln 2, in two parts
  const float series =
      1 + (r * (1 + (r * (0.5F + (r * ((1.F / 6) + (r * ((1.F / 24) + (r * ((1.F / 120) + (r * (1.F / 720))))))))))));
  return series * std::bit_cast<float>((std::bit_cast<uint32_t>(shifted) + 127) << 23);
}

// A contiguous float32 or bfloat16 tensor, read and written as float32.
class Floats {
 public:
  explicit Floats(const at::Tensor& tensor);

  void read(int64_t start, int64_t count, float* to) const;
  void write(int64_t start, int64_t count, const float* from) const;

 private:
  void* data_;
  bool is_bfloat16_;
};

}  // namespace miva::fused
