#pragma once

#include "base/grid.h"
#include "base/output.h"
#include "data/splits.h"

namespace miva {

// A row for each line of each split, with its labels, and its text both as it was said and as a model gets it.
// docs/formats.md has the columns. `corpus` names the games that are not the benchmark's.
Grid line_table(const Splits& splits, const std::string& corpus);

extern const OutputKind kLineTableFile;

}  // namespace miva
