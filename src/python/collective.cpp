#include "train/distributed/collective.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <torch/csrc/distributed/c10d/GroupRegistry.hpp>

namespace miva {

Collective open_collective(const Meeting& meeting, Device device) {
  const auto helper = [](const char* name) { return nanobind::module_::import_("miva._collective").attr(name); };
  const nanobind::gil_scoped_acquire gil;
  const auto group =
      nanobind::cast<std::string>(helper("open_group")(meeting.host, meeting.port, meeting.prefix, meeting.launch.rank,
                                                       meeting.launch.count, device.gpu, timeout_seconds()));
  return {c10d::resolve_process_group(group)->getBackend(device.torch().type()), [helper] {
            const nanobind::gil_scoped_acquire gil_again;
            helper("close_group")();
          }};
}

}  // namespace miva
