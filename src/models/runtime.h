#pragma once

#include <string>

namespace miva {

// Sets LibTorch's threads (0 leaves its choice) and has the allocator keep freed tensors' memory.
void set_up_runtime(int threads);
int runtime_threads();

std::string libtorch_version();

}  // namespace miva
