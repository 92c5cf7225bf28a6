#pragma once

#include "data/splits.h"
#include "models/spec.h"
#include "runs/config.h"

namespace miva {

// MODEL_CARD.md: what a finished run is, what it learned from, how it did on dev, and what it must not be used for.
std::string model_card(const Config& config, const ModelSpec& spec, const Splits& splits, const Json& summary);

}  // namespace miva
