#pragma once

#include <string>
#include <utility>
#include <vector>

#include "game/ledger.h"

namespace miva {

// Numbers for the model. Every line has the same names in the same order, and a model stores them.
using NamedFeatures = std::vector<std::pair<std::string, float>>;

std::vector<std::string> names_of(const NamedFeatures& features);

// The ledger's latest line and its speaker's story. `players` is 0 if unknown.
NamedFeatures state_features(const Ledger& ledger, size_t players);
std::vector<std::string> state_feature_names(const Schema& schema);

}  // namespace miva
