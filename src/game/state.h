#pragma once

#include <vector>

#include "game/ledger.h"

namespace miva {

int state_width(const Schema& schema);

// The ledger's latest line and its speaker's story, as numbers for the model: [state_width]. `players` is 0 if unknown.
std::vector<float> state_features(const Ledger& ledger, size_t players);

}  // namespace miva
