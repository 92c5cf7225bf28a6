#pragma once

#include <fmt/format.h>

#include <chrono>
#include <string>
#include <string_view>
#include <utility>

namespace miva {

// A line on stderr, above any progress bar.
void print_note(std::string_view text);

template <class... Args>
void note(fmt::format_string<Args...> message, Args&&... args) {
  print_note(fmt::format(message, std::forward<Args>(args)...));
}

// A command's results, on stdout. Like notes and errors, they are made `printable`.
void print_result(std::string_view text);
template <class... Args>
void say(fmt::format_string<Args...> message, Args&&... args) {
  print_result(fmt::format(message, std::forward<Args>(args)...));
}

void print_error(std::string_view text);  // even where notes are off

// Turns notes and progress off, for all but one process of a job.
void silence_notes();

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// A bar with the time left on a terminal, and a plain line now and then in a log.
class Progress {
 public:
  explicit Progress(std::string label) : label_(std::move(label)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(double fraction, std::string_view detail = "");

 private:
  std::string label_;
  Stopwatch stopwatch_;
  double last_shown_ = 0;
};

}  // namespace miva
