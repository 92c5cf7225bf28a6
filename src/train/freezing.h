#pragma once

#include <vector>

#include "models/model.h"
#include "runs/config.h"
#include "train/optimizer.h"

namespace miva {

// The parameters that `config` trains, each with its learning rate. They gather gradients from now on.
std::vector<Parameter> start_learning(const Config& config, const Model& model);

}  // namespace miva
