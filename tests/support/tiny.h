#pragma once

#include <string>
#include <vector>

#include "infer/predictor.h"
#include "runs/config.h"

namespace miva {

// A recipe that trains in about a second, on simulated games.
Config tiny_config(const std::vector<std::string>& settings = {});

// An untrained model in which every weight is random, so that whatever reaches the network changes its answers.
Predictor random_predictor(const std::vector<std::string>& settings = {});

// Writes a four-block ResNet with random weights and 8 features, in timm's layout.
fs::path write_tiny_resnet(const fs::path& folder);

// Over all probabilities. Infinite unless both have the same number of lines, and some.
double largest_difference(const std::vector<Verdict>& a, const std::vector<Verdict>& b);

}  // namespace miva
