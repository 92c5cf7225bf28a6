#include "models/runtime.h"

#include <ATen/Parallel.h>
#include <torch/version.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace miva {

Threads::Threads(int count) : before_(runtime_threads()) {
  if (count > 0 && count != before_) at::set_num_threads(count);
}

Threads::~Threads() {
  if (runtime_threads() != before_) at::set_num_threads(before_);
}

void keep_freed_memory() {
#ifdef __GLIBC__
  // By default each large tensor is mapped afresh, and faulting its pages in takes a third of a training step.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
}

int runtime_threads() { return at::get_num_threads(); }

std::string libtorch_version() { return TORCH_VERSION; }

}  // namespace miva
