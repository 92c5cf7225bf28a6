#pragma once

#include <vector>

#include "data/splits.h"
#include "models/inputs/whole_game.h"
#include "train/batches.h"
#include "train/loss.h"
#include "train/stage.h"

namespace miva {

// The training games, made ready once for a stage. Their labels and dealt cards become targets, and never inputs.
class Examples {
 public:
  Examples(const Config& config, const Splits& splits, const Model& model, Stage stage);

  std::vector<size_t> game_lengths() const;

  // With seats shuffled, modalities dropped and some passages unpunctuated, by a choice that depends on the seed, the
  // step and the excerpt alone.
  Inputs inputs(const Batch& batch, uint64_t step, bool one_row = false) const;  // see `pack`
  Targets targets(const Batch& batch) const;

 private:
  // A game as it was written, or without punctuation.
  struct Version {
    GameLines lines;
    Reading reading;  // in the judging stage
  };

  struct Example {
    std::vector<Version> versions;
    Targets targets;
  };

  Example make_example(const Game& game, std::vector<Reading> readings) const;
  size_t start_of(const Excerpt& excerpt) const { return excerpt.begin - std::min(excerpt.begin, lead_); }

  const Model* model_;
  TrainOptions options_;
  uint64_t seed_;
  Stage stage_;
  size_t lead_;  // lines that the history is given before an excerpt, without targets
  std::vector<Example> games_;
};

}  // namespace miva
