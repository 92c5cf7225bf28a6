#pragma once

#include <string>

namespace miva {

// LibTorch's threads, for as long as this lives. 0 leaves them as they are.
class Threads {
 public:
  explicit Threads(int count);
  ~Threads();
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;

 private:
  int before_;
};

int runtime_threads();

// Has the allocator keep freed tensors' memory. This cannot be undone, so only a program that owns its process calls
// it.
void keep_freed_memory();

std::string libtorch_version();

}  // namespace miva
