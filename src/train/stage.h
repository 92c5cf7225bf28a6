#pragma once

#include "runs/config.h"

namespace miva {

// A run has two stages, and numbers its epochs straight through them.
enum class Stage : unsigned char {
  // The whole network learns from short passages, with a ledger that the rules keep, since the tagger is still
  // learning.
  kWhole,
  // The half that reads is frozen, so each line is read once. The other then learns as it will predict: from the
  // tagger's claims, and with all the lines before a passage in its history.
  kJudging,
};

inline int first_epoch(Stage stage, const TrainOptions& options) {
  return stage == Stage::kWhole ? 1 : options.epochs + 1;
}
inline int last_epoch(Stage stage, const TrainOptions& options) {
  return options.epochs + (stage == Stage::kWhole ? 0 : options.judging_epochs);
}

}  // namespace miva
