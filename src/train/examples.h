#pragma once

#include <optional>
#include <vector>

#include "models/inputs/passages.h"
#include "models/model.h"
#include "train/batches.h"
#include "train/loss.h"

namespace miva {

// The training games, tokenized once. Their labels and dealt cards become targets, and never inputs.
class Examples {
 public:
  Examples(const std::vector<Game>& games, const Model& model);

  std::vector<size_t> game_lengths() const;

  // With seats shuffled and modalities dropped, by a choice that depends on the seed, the step and the excerpt alone.
  Inputs inputs(const Batch& batch, double modality_dropout, uint64_t seed, uint64_t step) const;
  Targets targets(const Batch& batch) const;

 private:
  struct Example {
    GameLines lines;
    Labels labels;
    std::vector<std::optional<int>> teams;
  };

  const Model* model_;
  std::vector<Example> games_;
};

}  // namespace miva
