#pragma once

#include "game/features.h"
#include "game/ledger.h"

namespace miva {

// Version 1 of the state, for the models that were trained on it. It takes each claim as certain.
void add_first_state_features(const Ledger& ledger, size_t players, FeatureList& features);

}  // namespace miva
