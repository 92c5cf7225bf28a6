#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/custom_function.h>

#include <cmath>

#include "models/kernels/fused.h"
#include "models/kernels/simd.h"

namespace miva::fused {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::Function;
using torch::autograd::variable_list;

// Rows go to threads in whole blocks, so that a sum over a block does not depend on the number of threads.
constexpr int64_t kBlock = 32;

int64_t count_blocks(const at::Tensor& x) { return ((x.numel() / x.size(-1)) + kBlock - 1) / kBlock; }

// `work` gets a row's number, and room for two rows of `x`.
void for_each_row(const at::Tensor& x, const std::function<void(int64_t, float*)>& work) {
  const int64_t rows = x.numel() / x.size(-1);
  at::parallel_for(0, count_blocks(x), 1, [&](int64_t first, int64_t last) {
    std::vector<float> room(2 * x.size(-1));
    for (int64_t row = first * kBlock; row < std::min(rows, last * kBlock); ++row) work(row, room.data());
  });
}

[[gnu::always_inline]] inline float inverse_rms(const float* x, int64_t width, float epsilon) {
  float squares = 0;
#pragma omp simd reduction(+ : squares)
  for (int64_t i = 0; i < width; ++i) squares += x[i] * x[i];
  return 1 / std::sqrt((squares / static_cast<float>(width)) + epsilon);
}

MIVA_SIMD void normalize(const float* x, const float* weight, int64_t width, float epsilon, float* out) {
  const float scale = inverse_rms(x, width, epsilon);
  for (int64_t i = 0; i < width; ++i) out[i] = x[i] * scale * weight[i];
}

MIVA_SIMD void normalize_backward(const float* x, const float* weight, const float* grad, int64_t width, float epsilon,
                                  float* by_x, float* by_weight) {
  const float scale = inverse_rms(x, width, epsilon);
  float along = 0;
#pragma omp simd reduction(+ : along)
  for (int64_t i = 0; i < width; ++i) along += grad[i] * weight[i] * x[i];
  along *= scale * scale / static_cast<float>(width);
#pragma omp simd
  for (int64_t i = 0; i < width; ++i) {
    by_x[i] = scale * ((grad[i] * weight[i]) - (x[i] * along));
    by_weight[i] += grad[i] * x[i] * scale;
  }
}

struct RmsNorm : Function<RmsNorm> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x, const at::Tensor& weight, double epsilon,
                            at::ScalarType precision) {
    context->save_for_backward({x, weight});
    context->saved_data["epsilon"] = epsilon;
    at::Tensor out = at::empty(x.sizes(), precision);
    const int64_t width = x.size(-1);
    for_each_row(x, [&, in = x.const_data_ptr<float>(), scales = weight.const_data_ptr<float>(), to = Floats(out)](
                        int64_t row, float* room) {
      normalize(in + (row * width), scales, width, static_cast<float>(epsilon), room);
      to.write(row * width, width, room);
    });
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor& x = saved[0];
    const at::Tensor grad = grads[0].contiguous();
    const int64_t width = x.size(-1);
    const auto epsilon = static_cast<float>(context->saved_data["epsilon"].toDouble());
    const at::Tensor by_x = at::empty_like(x);
    const at::Tensor by_weight = at::zeros({count_blocks(x), width});
    for_each_row(x, [&, from = Floats(grad)](int64_t row, float* room) {
      from.read(row * width, width, room);
      normalize_backward(x.const_data_ptr<float>() + (row * width), saved[1].const_data_ptr<float>(), room, width,
                         epsilon, by_x.data_ptr<float>() + (row * width),
                         by_weight.data_ptr<float>() + (row / kBlock * width));
    });
    return {by_x, by_weight.sum(0), {}, {}};
  }
};

// GELU(x) = x * sigmoid(x * (kLinear + kCubic * x * x))
constexpr float kLinear = 1.5957691216F;
constexpr float kCubic = kLinear * 0.044715F;

MIVA_SIMD void gate(float* row, int64_t half) {
#pragma omp simd
  for (int64_t i = 0; i < half; ++i) {
    const float x = row[i];
    row[i] = x * row[half + i] / (1 + exp_of(-x * (kLinear + (kCubic * x * x))));
  }
}

MIVA_SIMD void gate_backward(float* row, const float* grad, int64_t half) {
#pragma omp simd
  for (int64_t i = 0; i < half; ++i) {
    const float x = row[i];
    const float open = 1 / (1 + exp_of(-x * (kLinear + (kCubic * x * x))));
    row[i] = grad[i] * row[half + i] * open * (1 + (x * (1 - open) * (kLinear + (3 * kCubic * x * x))));
    row[half + i] = grad[i] * x * open;
  }
}

struct GatedGelu : Function<GatedGelu> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x) {
    context->save_for_backward({x});
    std::vector<int64_t> sizes = x.sizes().vec();
    const int64_t half = sizes.back() /= 2;
    at::Tensor out = at::empty(sizes, x.options());
    for_each_row(x, [half, from = Floats(x), to = Floats(out)](int64_t row, float* room) {
      from.read(row * 2 * half, 2 * half, room);
      gate(room, half);
      to.write(row * half, half, room);
    });
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const at::Tensor x = context->get_saved_variables()[0];
    const at::Tensor grad = grads[0].contiguous();
    const at::Tensor by_x = at::empty_like(x);
    for_each_row(
        x, [half = grad.size(-1), in = Floats(x), from = Floats(grad), to = Floats(by_x)](int64_t row, float* room) {
          in.read(row * 2 * half, 2 * half, room);
          from.read(row * half, half, room + (2 * half));
          gate_backward(room, room + (2 * half), half);
          to.write(row * 2 * half, 2 * half, room);
        });
    return {by_x};
  }
};

}  // namespace

at::Tensor rms_norm(const at::Tensor& x, const at::Tensor& weight, double epsilon, at::ScalarType precision) {
  return RmsNorm::apply(x.contiguous(), weight.contiguous(), epsilon, precision);
}

at::Tensor gated_gelu(const at::Tensor& x) { return GatedGelu::apply(x.contiguous()); }

}  // namespace miva::fused
