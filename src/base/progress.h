#pragma once

#include <fmt/format.h>

#include <chrono>
#include <string>
#include <string_view>
#include <utility>

#include "base/context.h"

namespace miva {

// A line for the user, shown as the context sees fit.
void print_note(std::string_view text);

template <class... Args>
void note(fmt::format_string<Args...> message, Args&&... args) {
  print_note(fmt::format(message, std::forward<Args>(args)...));
}

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// The context's bar for a piece of work. It appears only if the work takes a while.
class Progress {
 public:
  explicit Progress(std::string label) : label_(std::move(label)) {}

  void update(double fraction, std::string_view detail = "");

 private:
  std::string label_;
  ProgressBar bar_;
  Stopwatch since_shown_;
};

}  // namespace miva
