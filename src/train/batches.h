#pragma once

#include <cstdint>
#include <vector>

#include "runs/config.h"

namespace miva {

// Consecutive lines of a training game.
struct Excerpt {
  size_t game = 0;
  size_t begin = 0;
  size_t end = 0;

  bool operator==(const Excerpt&) const = default;
};
using Batch = std::vector<Excerpt>;

// Every line once. Each epoch cuts the games at other places, and a batch mixes passages of different games.
std::vector<Batch> plan_epoch(const std::vector<size_t>& game_lines, const TrainOptions& options, uint64_t seed,
                              uint64_t epoch);

size_t count_lines(const Batch& batch);

// Each excerpt goes to one part, and the parts get about as many lines. Some may stay empty.
std::vector<Batch> divide_batch(Batch batch, size_t parts);

}  // namespace miva
