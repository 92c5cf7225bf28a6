#pragma once

#include "base/files.h"

namespace miva {

// Writes the model of a run as one file: ONNX if `out` ends in .onnx, or else TorchScript, which records the games that
// it and its ancestors have seen.
void export_run(const fs::path& run, const fs::path& out);

}  // namespace miva
