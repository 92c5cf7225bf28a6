#pragma once

#include <vector>

#include "data/features.h"

namespace miva {

// Each line's Rec_Id, or 0. A label CSV has none, and position is no substitute, so its lines are looked up in the
// same game of Lai et al.'s split files.
std::vector<int> find_rec_ids(const Game& game, const std::vector<Game>& split_games);

// Lai et al.'s features of the whole frame, as the lines' body features.
GameFeatures read_lai_features(const fs::path& npy, const Table& table, const std::vector<int>& rec_ids);

// Refuses an array that cannot be read, or that is transposed or has a row for something else than a line.
void check_lai_features(const fs::path& npy, const std::vector<int>& rec_ids);

}  // namespace miva
