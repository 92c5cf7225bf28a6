#pragma once

#include <optional>

#include "data/splits.h"
#include "train/config.h"

namespace miva {

// $MIVA_DATA, or else datasets/.
fs::path default_data_folder();

// The folder that a config reads, given the user's --data. Simulated games have none.
std::optional<fs::path> data_folder(const Config& config, const std::optional<fs::path>& given);

// The games of a config, without the modalities that it turns off. Refuses test games among the others.
Splits load_splits(const Config& config, const std::optional<fs::path>& folder);

}  // namespace miva
