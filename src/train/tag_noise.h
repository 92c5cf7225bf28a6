#pragma once

#include <vector>

#include "data/splits.h"
#include "models/model.h"

namespace miva {

// A tagger does better on the games that it has learned from than it will on any other, and a judge that learned from
// those tags would trust it too far. So this adds as much Gaussian noise to its scores as brings their loss up to that
// on the dev games. It adds none if those have no labelled claims.
// `readings` follow the training games; each game's first is of its talk as written.
void add_tag_noise(std::vector<std::vector<Reading>>& readings, const Splits& splits, const Model& model,
                   uint64_t seed);

}  // namespace miva
