#include "models/torch_modes.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>
#include <c10/core/InferenceMode.h>

#include <mutex>

#include "base/error.h"

namespace miva {
namespace {

struct PlainModes {
  // A GPU's backward pass would otherwise run on a thread without these guards. `inference` puts this back.
  PlainModes() { c10::AutogradState::get_tls_state().set_multithreading_enabled(false); }

  c10::InferenceMode inference{/*enabled=*/false};  // which also turns gradients on
  c10::impl::ExcludeDispatchKeyGuard no_autocast{c10::autocast_dispatch_keyset};
  at::NoTF32Guard no_tf32;
};

class GpuTrainingKernels {
 public:
  explicit GpuTrainingKernels(bool repeatable) {
    // cuDNN's attention makes a new plan for each shape, and nearly every batch has a new one.
    torch_.setSDPUseCuDNN(false);
    if (!repeatable) return;
    torch_.setDeterministicAlgorithms(true, /*warn_only=*/false);
    torch_.setDeterministicFillUninitializedMemory(false);  // a launch for each tensor, and we read none unwritten
  }

  ~GpuTrainingKernels() {
    torch_.setSDPUseCuDNN(cudnn_attention_);
    torch_.setDeterministicAlgorithms(deterministic_, warn_only_);
    torch_.setDeterministicFillUninitializedMemory(fills_);
  }

  GpuTrainingKernels(const GpuTrainingKernels&) = delete;
  GpuTrainingKernels& operator=(const GpuTrainingKernels&) = delete;

 private:
  at::Context& torch_ = at::globalContext();
  bool cudnn_attention_ = torch_.userEnabledCuDNNSDP();
  bool deterministic_ = torch_.deterministicAlgorithms();
  bool warn_only_ = torch_.deterministicAlgorithmsWarnOnly();
  bool fills_ = torch_.deterministicFillUninitializedMemory();
};

class SeededGenerator {
 public:
  explicit SeededGenerator(uint64_t seed) {
    const std::scoped_lock lock(generator_.mutex());
    state_ = generator_.get_state();
    generator_.set_current_seed(seed);
  }

  ~SeededGenerator() {
    const std::scoped_lock lock(generator_.mutex());
    generator_.set_state(state_);
  }

  SeededGenerator(const SeededGenerator&) = delete;
  SeededGenerator& operator=(const SeededGenerator&) = delete;

 private:
  static inline std::mutex one_at_a_time;

  std::scoped_lock<std::mutex> turn_{one_at_a_time};
  at::Generator generator_ = at::detail::getDefaultCPUGenerator();
  at::Tensor state_;
};

}  // namespace

std::shared_ptr<void> plain_torch_modes() {
  if (c10::get_default_dtype_as_scalartype() != at::kFloat)
    refuse("miva computes in float32; call torch.set_default_dtype(torch.float32) before it");
  return std::make_shared<PlainModes>();
}

std::shared_ptr<void> gpu_training_kernels(bool repeatable) {
  static std::mutex mutex;
  static std::weak_ptr<void> in_force;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<void> kernels = in_force.lock();
  if (kernels && repeatable != at::globalContext().deterministicAlgorithms())
    refuse("another training in this process has another train.repeatable; give both the same");
  if (!kernels) in_force = kernels = std::make_shared<GpuTrainingKernels>(repeatable);
  return kernels;
}

std::shared_ptr<void> seeded_default_generator(uint64_t seed) { return std::make_shared<SeededGenerator>(seed); }

}  // namespace miva
