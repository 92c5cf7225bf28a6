#include "launches.h"

#include <ATen/core/function_schema.h>
#include <ATen/record_function.h>

#include <regex>

namespace miva {
namespace {

struct OpenCall {
  bool is_one_launch = false;  // whatever it calls on a CPU
  bool has_launched = false;
};

// LibTorch's callbacks are plain functions, which can carry nothing.
struct LaunchCounter {
  std::vector<OpenCall> open;
  std::map<std::string, int> counts;
};

LaunchCounter& counter() {
  thread_local LaunchCounter own;
  return own;
}

bool computes(const at::RecordFunction& call) {
  static const std::regex idle(
      "aten::(empty.*|new_empty.*|resize_|_unsafe_view|result_type|item|_local_scalar_dense|is_nonzero|is_same_size|"
      "set_|"
      "as_strided_|squeeze_|unsqueeze_|_fused_sdp_choice|_has_compatible_shallow_copy_type)");
  const auto schema = call.operator_schema();
  if (!schema || std::regex_match(call.name(), idle)) return false;
  const at::AliasInfo* alias = schema->returns().empty() ? nullptr : schema->returns().front().alias_info();
  return alias == nullptr || alias->isWrite();  // or else it gives a view
}

std::unique_ptr<at::ObserverContext> enter(const at::RecordFunction& call) {
  static const std::regex whole(
      "aten::(_foreach_.*|rms_norm|_fused_adamw_|_scaled_dot_product_.*|native_layer_norm.*|cat|sum|mean|any|b?mm|"
      "addmm|"
      "index_select|index_add_?|gather|embedding_dense_backward|(add|sub|mul|div|pow|eq|ne|lt|gt|ge|clamp.*)_?)");
  counter().open.push_back({.is_one_launch = std::regex_match(call.name(), whole)});
  return nullptr;
}

void leave(const at::RecordFunction& call, at::ObserverContext* /*context*/) {
  auto& [open, counts] = counter();
  const OpenCall done = open.back();
  open.pop_back();
  if (std::ranges::any_of(open, &OpenCall::is_one_launch)) return;
  const bool launches = !done.has_launched && computes(call);
  if (launches) ++counts[call.name()];
  if (!open.empty() && (launches || done.has_launched)) open.back().has_launched = true;
}

}  // namespace

std::map<std::string, int> count_launches(const std::function<void()>& work) {
  const auto callback =
      at::addThreadLocalCallback(at::RecordFunctionCallback(enter, leave).scopes({at::RecordScope::FUNCTION}));
  work();
  at::removeCallback(callback);
  return std::exchange(counter().counts, {});
}

}  // namespace miva
