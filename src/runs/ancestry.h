#pragma once

#include <optional>

#include "data/lineage.h"
#include "runs/provenance.h"

namespace miva {

// The model of ours that a run starts from, through --init or encoder.name, if any.
std::optional<fs::path> parent_model(const Config& config, const std::optional<fs::path>& init);

std::string model_identity(const fs::path& path);  // a digest of its weights and tokenizer

// The same for what a run starts from, whosever that is. Empty for a new encoder.
std::string parent_identity(const Config& config, const std::optional<fs::path>& init);

// The games that a run or an export has seen. Release 0.1.0 did not record them, so for its runs they are read again
// from their data; where that has gone or changed, only their names are known, and of its exports nothing is.
std::optional<Lineage> lineage_of(const fs::path& model);

// The same for the models that a run started from.
Lineage ancestors_of(const RunRecord& record);

// A run's splits, as they are in `folder` today.
Splits splits_of(const RunRecord& record, const std::optional<fs::path>& folder, const std::optional<Schema>& schema);

}  // namespace miva
