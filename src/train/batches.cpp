#include "train/batches.h"

#include <algorithm>

#include "base/random.h"

namespace miva {

std::vector<Batch> plan_epoch(const std::vector<size_t>& game_lines, const TrainOptions& options, uint64_t seed,
                              uint64_t epoch) {
  const auto length = static_cast<size_t>(options.passage_lines);
  std::vector<Excerpt> excerpts;
  for (size_t game = 0; game < game_lines.size(); ++game) {
    // The first passage is from half to one and a half times the usual length.
    size_t end = ((length + 1) / 2) + Random{seed, epoch, game}.below(length);
    for (size_t begin = 0; begin < game_lines[game]; begin = end, end += length) {
      if (end + (length / 4) >= game_lines[game]) end = game_lines[game];
      excerpts.push_back({game, begin, end});
    }
  }
  Random{seed, epoch}.shuffle(excerpts);

  std::vector<Batch> batches;
  size_t lines = 0;
  for (const Excerpt& excerpt : excerpts) {
    const size_t size = excerpt.end - excerpt.begin;
    if (batches.empty() || std::cmp_greater(lines + (size / 2), options.batch_lines)) {
      batches.emplace_back();
      lines = 0;
    }
    batches.back().push_back(excerpt);
    lines += size;
  }
  return batches;
}

size_t count_lines(const Batch& batch) {
  size_t lines = 0;
  for (const Excerpt& excerpt : batch) lines += excerpt.end - excerpt.begin;
  return lines;
}

std::vector<Batch> divide_batch(Batch batch, size_t parts) {
  if (parts > 1) std::ranges::stable_sort(batch, std::greater(), [](const Excerpt& e) { return e.end - e.begin; });
  std::vector<Batch> divided(parts);
  std::vector<size_t> lines(parts);
  for (const Excerpt& excerpt : batch) {
    const auto lightest = std::ranges::min_element(lines);
    *lightest += excerpt.end - excerpt.begin;
    divided[lightest - lines.begin()].push_back(excerpt);
  }
  return divided;
}

}  // namespace miva
