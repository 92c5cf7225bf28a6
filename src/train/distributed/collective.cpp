#include "train/distributed/collective.h"

#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>

#ifdef MIVA_CUDA
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
#endif

#include "base/error.h"

namespace miva {

Collective open_collective(const Meeting& meeting, Device device) {
  const auto store = c10::make_intrusive<c10d::PrefixStore>("collective", meeting.store);
  const std::chrono::seconds timeout(timeout_seconds());
  const Launch& launch = meeting.launch;
  c10::intrusive_ptr<c10d::Backend> backend;
  if (device.gpu) {
#ifdef MIVA_CUDA
    const auto options = c10d::ProcessGroupNCCL::Options::create();
    options->timeout = timeout;  // its watchdog then ends the process
    backend = c10::make_intrusive<c10d::ProcessGroupNCCL>(store, launch.rank, launch.count, options);
#else
    refuse("this miva was built without NCCL; install the wheel, or build with -DMIVA_CUDA=ON");
#endif
  } else {
    backend = c10::make_intrusive<c10d::ProcessGroupGloo>(store, launch.rank, launch.count,
                                                          c10d::ProcessGroupGloo::Options::create_default(timeout));
  }
  return {backend, [backend] { backend->shutdown(); }};
}

}  // namespace miva
