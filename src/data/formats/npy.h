#pragma once

#include <vector>

#include "base/files.h"

namespace miva {

// A NumPy file of float32 or float64.
struct NpyArray {
  std::vector<size_t> shape;
  std::vector<std::vector<float>> rows;  // along its first axis
};

NpyArray read_npy(const fs::path& path);

}  // namespace miva
