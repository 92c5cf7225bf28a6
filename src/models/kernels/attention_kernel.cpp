#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <torch/csrc/autograd/custom_function.h>

#include <array>
#include <cmath>
#include <cstring>

#include "models/kernels/fused.h"
#include "models/kernels/simd.h"

namespace miva::fused {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

using Lanes16 = float __attribute__((vector_size(16 * sizeof(float))));
using Lanes8 = float __attribute__((vector_size(8 * sizeof(float))));
using Lanes4 = float __attribute__((vector_size(4 * sizeof(float))));
constexpr int64_t kMostLanes = sizeof(Lanes16) / sizeof(float);

int64_t padded(int64_t size) { return (size + kMostLanes - 1) / kMostLanes * kMostLanes; }

// A small matrix, with zeros that pad both of its sides to whole vectors.
struct Tile {
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t stride = 0;
  std::vector<float> values;

  void clear(int64_t new_rows, int64_t new_columns) {
    rows = new_rows;
    columns = new_columns;
    stride = padded(columns);
    values.assign(padded(rows) * stride, 0);
  }
  float* operator[](int64_t row) { return &values[row * stride]; }
  const float* operator[](int64_t row) const { return &values[row * stride]; }
};

template <class Lanes>
[[gnu::always_inline]] inline void multiply_in(const Tile& a, bool transposed, const Tile& b, Tile& out) {
  constexpr int64_t kLanes = sizeof(Lanes) / sizeof(float);
  constexpr int64_t kRows = 8;
  out.clear(transposed ? a.columns : a.rows, b.columns);
  const int64_t down = transposed ? 1 : a.stride;
  const int64_t across = transposed ? a.stride : 1;
  for (int64_t row = 0; row < out.rows; row += kRows) {
    for (int64_t column = 0; column < out.columns; column += kLanes) {
      std::array<Lanes, kRows> sums{};
      const float* left = &a.values[row * down];
      for (int64_t k = 0; k < b.rows; ++k, left += across) {
        Lanes right;
        std::memcpy(&right, b[k] + column, sizeof right);
#pragma GCC unroll 8
        for (int64_t i = 0; i < kRows; ++i) sums[i] += left[i * down] * right;
      }
#pragma GCC unroll 8
      for (int64_t i = 0; i < kRows; ++i) std::memcpy(out[row + i] + column, &sums[i], sizeof(Lanes));
    }
  }
}

// out = a b, or with a transposed. The compiler keeps a vector that is wider than the CPU's in memory, which is many
// times slower.
MIVA_SIMD void multiply(const Tile& a, bool transposed, const Tile& b, Tile& out) {
  static const std::string instructions = at::get_cpu_capability();
  if (instructions == "AVX512") return multiply_in<Lanes16>(a, transposed, b, out);
  if (instructions == "AVX2") return multiply_in<Lanes8>(a, transposed, b, out);
  multiply_in<Lanes4>(a, transposed, b, out);
}

void transpose(const Tile& tile, Tile& out) {
  out.clear(tile.columns, tile.rows);
  for (int64_t row = 0; row < tile.rows; ++row) {
    for (int64_t column = 0; column < tile.columns; ++column) out[column][row] = tile[row][column];
  }
}

// `bias` is by the key's offset from the query, so it is read on both sides of where it points.
MIVA_SIMD void soften(Tile& scores, const float* bias, float scale) {
  const auto keys = static_cast<int>(scores.columns);
  const auto width = static_cast<int>(scores.stride);
  for (int64_t query = 0; query < scores.rows; ++query) {
    float* row = scores[query];
    float largest = -INFINITY;
#pragma omp simd reduction(max : largest)
    for (int key = 0; key < width; ++key) {
      const float score = (row[key] * scale) + bias[key - query];
      row[key] = key < keys ? score : -INFINITY;
      largest = row[key] > largest ? row[key] : largest;
    }
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int key = 0; key < width; ++key) {
      // Weights that are as good as zero would turn denormal in later products, which is slow.
      const float weight = exp_of(row[key] - largest);
      row[key] = weight < 1e-20F ? 0 : weight;
      sum += row[key];
    }
    for (int key = 0; key < width; ++key) row[key] /= sum;
  }
}

MIVA_SIMD void soften_backward(const Tile& weights, Tile& grad, float scale) {
  for (int64_t query = 0; query < grad.rows; ++query) {
    const float* weight = weights[query];
    float* row = grad[query];
    float along = 0;
#pragma omp simd reduction(+ : along)
    for (int64_t key = 0; key < grad.stride; ++key) along += weight[key] * row[key];
#pragma omp simd
    for (int64_t key = 0; key < grad.stride; ++key) row[key] = weight[key] * (row[key] - along) * scale;
  }
}

// One head's attention over one text at a time.
class Head {
 public:
  Head(const at::Tensor& qkv, const at::Tensor& by_offset, int64_t heads, int64_t head, double scale)
      : qkv_(qkv),
        width_(qkv.size(-1) / 3),
        head_width_(width_ / heads),
        head_(head),
        scale_(static_cast<float>(scale)),
        bias_(2 * padded(qkv.size(1))) {
    if (!by_offset.defined()) return;
    const auto table = by_offset.accessor<float, 2>();
    const int64_t longest = table.size(0) / 2;
    for (int64_t i = 0; i < std::ssize(bias_); ++i)
      bias_[i] = table[longest + std::clamp(i - (std::ssize(bias_) / 2), -longest, longest)][head];
  }

  void weigh(int64_t start, int64_t tokens) {
    start_ = start;
    tokens_ = tokens;
    read(qkv_, 3, 0, queries_);
    read(qkv_, 3, 1, keys_);
    read(qkv_, 3, 2, values_);
    transpose(keys_, turned_);
    multiply(queries_, false, turned_, weights_);
    soften(weights_, &bias_[bias_.size() / 2], scale_);
  }

  void attend(const Floats& out) { write(weights_, false, values_, out, 1, 0); }

  void go_backward(const Floats& grad, const Floats& by_qkv) {
    read(grad, 1, 0, grad_);
    write(weights_, true, grad_, by_qkv, 3, 2);
    transpose(values_, turned_);
    multiply(grad_, false, turned_, by_scores_);
    soften_backward(weights_, by_scores_, scale_);
    write(by_scores_, false, keys_, by_qkv, 3, 0);
    write(by_scores_, true, queries_, by_qkv, 3, 1);
  }

 private:
  // In a tensor that has `parts` side by side for each token.
  int64_t place(int64_t token, int64_t parts, int64_t part) const {
    return ((((start_ + token) * parts) + part) * width_) + (head_ * head_width_);
  }

  void read(const Floats& from, int64_t parts, int64_t part, Tile& tile) const {
    tile.clear(tokens_, head_width_);
    for (int64_t token = 0; token < tokens_; ++token) from.read(place(token, parts, part), head_width_, tile[token]);
  }

  void write(const Tile& a, bool transposed, const Tile& b, const Floats& to, int64_t parts, int64_t part) {
    multiply(a, transposed, b, product_);
    for (int64_t token = 0; token < tokens_; ++token) to.write(place(token, parts, part), head_width_, product_[token]);
  }

  Floats qkv_;
  int64_t width_;
  int64_t head_width_;
  int64_t head_;
  float scale_;
  std::vector<float> bias_;
  int64_t start_ = 0;
  int64_t tokens_ = 0;
  Tile queries_, keys_, values_, turned_, weights_, grad_, by_scores_, product_;
};

// `inputs` are qkv, texts and by_offset. Each head is weighed before `work` gets it.
void for_each_text(const variable_list& inputs, int64_t heads, double scale, const std::function<void(Head&)>& work) {
  const auto* texts = inputs[1].const_data_ptr<int64_t>();
  const int64_t tokens = inputs[1].numel();
  at::parallel_for(0, heads, 1, [&](int64_t first, int64_t last) {
    for (int64_t number = first; number < last; ++number) {
      Head head(inputs[0], inputs[2], heads, number, scale);
      for (int64_t start = 0, end = 1; end <= tokens; ++end) {
        if (end < tokens && texts[end] == texts[start]) continue;
        if (texts[start] >= 0) {
          head.weigh(start, end - start);
          work(head);
        }
        start = end;
      }
    }
  });
}

struct Attention : torch::autograd::Function<Attention> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& qkv, const at::Tensor& texts,
                            const std::optional<at::Tensor>& by_offset, int64_t heads, double scale) {
    const variable_list inputs = {qkv, texts, by_offset.value_or(at::Tensor())};
    context->save_for_backward(inputs);
    context->saved_data = {{"heads", heads}, {"scale", scale}};
    at::Tensor out = at::zeros({qkv.size(0), qkv.size(1), qkv.size(2) / 3}, qkv.options());
    for_each_text(inputs, heads, scale, [to = Floats(out)](Head& head) { head.attend(to); });
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const variable_list inputs = context->get_saved_variables();
    const at::Tensor grad = grads[0].contiguous();
    const at::Tensor by_qkv = at::zeros_like(inputs[0]);
    for_each_text(inputs, context->saved_data["heads"].toInt(), context->saved_data["scale"].toDouble(),
                  [from = Floats(grad), to = Floats(by_qkv)](Head& head) { head.go_backward(from, to); });
    return {by_qkv, {}, {}, {}, {}};
  }
};

}  // namespace

at::Tensor attend_within_texts(const at::Tensor& qkv, const at::Tensor& texts, const at::Tensor& by_offset, int heads,
                               double scale) {
  return Attention::apply(qkv.contiguous(), texts.contiguous(),
                          by_offset.defined() ? std::optional(by_offset) : std::nullopt, heads, scale);
}

}  // namespace miva::fused
