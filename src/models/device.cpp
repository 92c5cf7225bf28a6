#include "models/device.h"

#include <ATen/Context.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "models/gpu_driver.h"

namespace miva {
namespace {

const char* why_no_gpu() {
  return at::detail::getCUDAHooks().isBuilt()
             ? "CUDA finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES"
             : "this miva runs on a PyTorch without CUDA; install the wheel, or run `make cuda`";
}

std::optional<int> gpu_number(std::string_view wanted) {
  constexpr std::string_view kPrefix = "cuda:";
  if (!wanted.starts_with(kPrefix)) return std::nullopt;
  const std::string digits(wanted.substr(kPrefix.size()));
  if (digits.empty() || digits.size() > 3 || digits.find_first_not_of("0123456789") != std::string::npos)
    return std::nullopt;
  return std::stoi(digits);
}

}  // namespace

std::string Device::name() const { return gpu ? fmt::format("cuda:{}", *gpu) : "cpu"; }

c10::Device Device::torch() const { return name(); }

int count_gpus() { return at::detail::getCUDAHooks().deviceCount(); }

Device choose_device(const std::string& wanted, int local_rank) {
  const auto number = gpu_number(wanted);
  if (!number && wanted != "auto" && wanted != "cpu" && wanted != "cuda") {
    refuse("--device is {}; expected auto, cpu, cuda or cuda:N", quote(wanted));
  }
  if (wanted == "cpu" || (wanted == "auto" && count_gpus() == 0)) return {};
  const int gpus = count_gpus();
  if (gpus == 0) refuse("--device is {}, but {}, or use --device cpu", wanted, why_no_gpu());
  const int gpu = number.value_or(local_rank % gpus);
  if (gpu >= gpus) refuse("there is no cuda:{}, as this machine shows {} GPUs; name a lower one", gpu, gpus);
  return {gpu};
}

std::string fastest_precision(Device device) {
  constexpr int kAmpere = 8;
  if (device.gpu) return describe_gpu(*device.gpu).generation >= kAmpere ? "bfloat16" : "float16";
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bf16") != 0) return "bfloat16";
#endif
  return "float32";
}

Precision choose_precision(const std::string& wanted, Device device) {
  if (wanted == "float32") return Precision::kFloat32;
  if (wanted != "int8") refuse("--precision is {}; expected float32 or int8", quote(wanted));
  if (device.gpu) refuse("--precision int8 is for a CPU; leave it out, or use --device cpu");
  return Precision::kInt8;
}

void with_memory_advice(const std::string& advice, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    fail("out of memory; {}", advice);
  } catch (const c10::Error& error) {
    // cuBLAS, cuDNN and the CPU's allocator each say it in their own way.
    const std::string_view message = error.what_without_backtrace();
    const auto says = [&](const char* words) { return message.find(words) != std::string_view::npos; };
    if (std::ranges::none_of(std::array{"out of memory", "ALLOC_FAILED", "allocate memory"}, says)) throw;
    fail("out of memory; {}", advice);
  }
}

}  // namespace miva
