#pragma once

#include "game/features.h"
#include "game/ledger.h"

// The named features that a model is given of the ledger. A model stores the version of their definitions.
namespace miva {

constexpr int kStateVersion = 2;

// The latest line and its speaker's story. `players` is 0 if unknown.
void add_state_features(const Ledger& ledger, size_t players, FeatureList& features);

// How a player's story stands among the others. The seat may be one that has not spoken.
void add_player_features(const Tally& tally, int seat, FeatureList& features);

// What had become of an earlier line's claims when the talk ended.
void add_hindsight_features(const Tally& at_end, const TalliedLine& line, FeatureList& features);

}  // namespace miva
