#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

#include "base/files.h"

namespace miva {

using NamedTensors = std::map<std::string, at::Tensor>;

// The tensors are read-only views of the mapped file, which stays open while one of them lives.
NamedTensors read_safetensors(const fs::path& path);
void write_safetensors(const fs::path& path, const NamedTensors& tensors);

// If the tensor is such a view, gives back the memory of what has been read of its file.
void release_file_of(const at::Tensor& tensor);

}  // namespace miva
