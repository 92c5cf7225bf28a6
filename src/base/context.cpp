#include "base/context.h"

#include <utility>

#include "base/error.h"

namespace miva {
namespace {

thread_local const Context* current_context = nullptr;

Context deferring_stops(Context changed) {
  changed.defers_stops = true;
  return changed;
}

}  // namespace

const Context& context() {
  static const Context empty;
  return current_context == nullptr ? empty : *current_context;
}

UseContext::UseContext(Context given) : own_(std::move(given)), before_(std::exchange(current_context, &own_)) {}

UseContext::~UseContext() { current_context = before_; }

bool wants_stop() { return context().wants_stop && context().wants_stop(); }

void stop_if_asked() {
  if (!context().defers_stops && wants_stop()) fail("stopped, as asked");
}

std::shared_ptr<void> catch_signals() { return context().catch_signals ? context().catch_signals() : nullptr; }

DeferStops::DeferStops() : deferring_(deferring_stops(context())) {}

}  // namespace miva
