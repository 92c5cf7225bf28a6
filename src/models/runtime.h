#pragma once

#include <string>

namespace miva {

// Sets LibTorch's threads (0 leaves its choice) and has the allocator keep freed tensors' memory.
void set_up_runtime(int threads);
int runtime_threads();

// Whether this CPU multiplies bfloat16 matrices in hardware. Without that, they are slower than float32.
bool has_fast_bfloat16();

std::string libtorch_version();

}  // namespace miva
