#pragma once

#include "data/splits.h"

namespace miva {

// Splits by speaker. A game is then in several splits, each with the labels of its own players alone.

Splits split_by_player(const std::vector<Game>& games, const SplitPlan& plan, const std::string& place);

// As `refold` and `set_fold_aside`, with the speakers in place of the recordings.
void refold_by_player(Splits& splits, int folds, int fold);

// For fixed splits: pools train and dev, and splits them again by player. The test games stay, after the new test.
void hold_out_players(Splits& splits, uint64_t seed, const std::string& place);

}  // namespace miva
