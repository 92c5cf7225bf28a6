#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

#include "base/files.h"

namespace miva {

using NamedTensors = std::map<std::string, at::Tensor>;

// Into memory of their own: mapped tensors would change if the file were copied over.
NamedTensors read_safetensors(const fs::path& path);
void write_safetensors(const fs::path& path, const NamedTensors& tensors);

}  // namespace miva
