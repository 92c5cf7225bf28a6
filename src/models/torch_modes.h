#pragma once

#include <cstdint>
#include <memory>

namespace miva {

// While what this gives lives, the thread is free of the caller's no_grad, inference mode, autocast and TF32. Refuses a
// default dtype other than float32, which is the whole process's and so not ours to change.
std::shared_ptr<void> plain_torch_modes();

// PyTorch's choice of GPU kernels is the whole process's too. This sets it for training, and puts it back when the last
// training has ended.
std::shared_ptr<void> gpu_training_kernels(bool repeatable);

// While what this gives lives, PyTorch's default generator on the CPU starts from `seed`. It is the whole process's, so
// its state is put back afterwards.
std::shared_ptr<void> seeded_default_generator(uint64_t seed);

}  // namespace miva
