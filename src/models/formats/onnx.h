#pragma once

#include <string>

#include "base/output.h"

namespace miva {

struct Model;

// The graph of `export_model`, as torch.onnx converts it. That takes a Python with torch and onnx: $MIVA_PYTHON, or
// the one that miva runs in or was built beside, or python3.
std::string export_onnx(const Model& model);
extern const OutputKind kOnnxFile;

}  // namespace miva
