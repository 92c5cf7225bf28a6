#pragma once

#include <vector>

#include "base/files.h"

namespace miva {

// A NumPy file of float32 or float64, as rows along its first axis.
std::vector<std::vector<float>> read_npy_rows(const fs::path& path);

}  // namespace miva
