#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include <optional>

namespace miva {

// One of the oneDNN operations inside LibTorch, which have no header. Nothing if this LibTorch lacks it.
inline std::optional<at::Tensor> call_onednn(const char* name, torch::jit::Stack arguments) {
  const auto operation = c10::Dispatcher::singleton().findSchema({name, ""});
  if (!operation) return std::nullopt;
  operation->callBoxed(arguments);
  return arguments.front().toTensor();
}

}  // namespace miva
