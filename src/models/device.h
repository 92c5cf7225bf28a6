#pragma once

#include <functional>
#include <optional>
#include <string>

namespace c10 {
struct Device;
}

namespace miva {

struct Device {
  std::optional<int> gpu;  // the CPU if there is none

  std::string name() const;  // "cpu" or "cuda:1"
  c10::Device torch() const;
};

int count_gpus();

// "auto", "cpu", "cuda" or "cuda:N". Without a number, a machine's processes take its GPUs in turn, by `local_rank`.
// Refuses a GPU that is not there.
Device choose_device(const std::string& wanted, int local_rank = 0);

// bfloat16 where the hardware multiplies it; else float16 on a GPU, and float32 on a CPU.
std::string fastest_precision(Device device);

// Of the encoder's matrix products in prediction.
enum class Precision : unsigned char { kFloat32, kInt8 };
Precision choose_precision(const std::string& wanted, Device device);  // refuses int8 on a GPU

// Runs `work`. If memory runs out, the error ends in `advice`.
void with_memory_advice(const std::string& advice, const std::function<void()>& work);

}  // namespace miva
