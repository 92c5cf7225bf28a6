#include "models/gpu_driver.h"

#include <dlfcn.h>

#include "base/error.h"

namespace miva {
namespace {

template <class... Arguments>
void call_driver(const char* function, Arguments... arguments) {
  static void* const driver = ::dlopen("libcuda.so.1", RTLD_NOW);
  void* const found = driver == nullptr ? nullptr : ::dlsym(driver, function);
  if (found == nullptr) fail("NVIDIA's driver has no {}; check nvidia-smi, or use --device cpu", function);
  if (const int error = reinterpret_cast<int (*)(Arguments...)>(found)(arguments...); error != 0)
    fail("NVIDIA's driver answers {} with error {}; check nvidia-smi, or use --device cpu", function, error);
}

}  // namespace

GpuCard describe_gpu(int gpu) {
  constexpr int kComputeCapabilityMajor = 75;  // in the driver's CUdevice_attribute
  constexpr size_t kUuidBytes = 16;
  int handle = 0;
  GpuCard card{.uuid = std::string(kUuidBytes, '\0')};
  call_driver("cuInit", 0U);
  call_driver("cuDeviceGet", &handle, gpu);
  call_driver("cuDeviceGetUuid_v2", card.uuid.data(), handle);
  call_driver("cuDeviceGetAttribute", &card.generation, kComputeCapabilityMajor, handle);
  return card;
}

}  // namespace miva
