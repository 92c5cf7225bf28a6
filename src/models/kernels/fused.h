#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

// The encoder's work between its matrix products, each in one pass over memory, with gradients. They are for a CPU,
// in float32 or bfloat16. Only ops.cpp calls them, and it has the same in plain LibTorch.
namespace miva::fused {

// T5's normalisation of float32 rows, rounded to `precision`.
at::Tensor rms_norm(const at::Tensor& x, const at::Tensor& weight, double epsilon, at::ScalarType precision);

// GELU, in its tanh form, of the first half of each row, times the second half.
at::Tensor gated_gelu(const at::Tensor& x);

// Attention within each text, so that nothing is computed between texts or for padding.
//   qkv: [rows, tokens, 3 * heads * head width]; texts: see `PackedText`
//   by_offset: [2 * longest distance + 1, heads], a bias for each key's offset from its query; or undefined
at::Tensor attend_within_texts(const at::Tensor& qkv, const at::Tensor& texts, const at::Tensor& by_offset, int heads,
                               double scale);

}  // namespace miva::fused
