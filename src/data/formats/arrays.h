#pragma once

#include <vector>

#include "base/files.h"
#include "base/safetensors_index.h"

namespace miva {

// An array of any type of number, as float32.
struct NumberArray {
  std::vector<size_t> shape;
  std::vector<std::vector<float>> rows;  // along its first axis
};

NumberArray read_npy(const fs::path& path);
NumberArray read_array(const StoredTensor& tensor, const std::string& place);

}  // namespace miva
