#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace miva {

// One tensor of a safetensors file, whose bytes are known to fit its type and shape.
struct StoredTensor {
  std::string type;  // as in "F32"
  std::vector<int64_t> shape;
  std::string_view bytes;
};

// The tensors in a file's bytes, by name. `place` names the file in errors.
std::map<std::string, StoredTensor> index_safetensors(std::string_view bytes, const std::string& place);

size_t bytes_of_type(const std::string& type);  // 0 for one that miva does not read

}  // namespace miva
