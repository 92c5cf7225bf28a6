#pragma once

#include <nanobind/nanobind.h>

#include <functional>

namespace miva {

// Does `work` without the GIL and apart from the caller's PyTorch modes, with the context that `screen` stands for (see
// python/miva/_screen.py). If Ctrl-C or the screen raises meanwhile, the work is asked to stop, and that is raised.
void call_from_python(nanobind::handle screen, const std::function<void()>& work);

template <class Work>
auto result_for_python(nanobind::handle screen, const Work& work) {
  decltype(work()) result{};
  call_from_python(screen, [&] { result = work(); });
  return result;
}

}  // namespace miva
