#pragma once

#include <vector>

#include "models/layers.h"
#include "models/spec.h"

namespace miva {

// How a line relates to an earlier one: the same speaker, it named this speaker, this line names its speaker.
constexpr int kRelations = 3;

// For each line, the lines that it may attend to. The last of the window is the line itself.
struct Reach {
  at::Tensor visible;    // [lines, window], boolean
  at::Tensor relations;  // [lines, window, kRelations]
};

// A causal transformer over line vectors. Each layer sees a window of lines, so a game's cost is linear in its length.
class History {
 public:
  History(Parameters& parameters, const ModelOptions& options);

  // The keys and values of the lines before a game's first: [layers, window - 1, 2 * width].
  at::Tensor empty_memory() const { return empty_memory_; }

  // [lines, width] -> the same. `memory` moves on past these lines.
  at::Tensor operator()(at::Tensor lines, const Reach& reach, at::Tensor& memory, const Pass& pass) const;

 private:
  struct Block {
    Norm attention_norm;
    Linear query;
    Linear key_value;
    Linear attended;
    Norm feed_norm;
    Linear up;
    Linear down;
    at::Tensor distance_bias;  // [heads, window]
    at::Tensor relation_bias;  // [kRelations, heads]
  };

  at::Tensor attend(const Block& block, const at::Tensor& queries, const at::Tensor& keys_values,
                    const Reach& reach) const;

  ModelOptions options_;
  at::Tensor recency_;  // [heads, window]
  at::Tensor empty_memory_;
  std::vector<Block> blocks_;
};

}  // namespace miva
