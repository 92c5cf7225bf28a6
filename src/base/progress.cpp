#include "base/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/text.h"

namespace miva {
namespace {

constexpr const char* kClearLine = "\r\033[K";

bool silent = false;

bool on_terminal() { return !silent && ::isatty(STDERR_FILENO) != 0; }

size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print_note(std::string_view text) {
  // Not fmt::print, which throws: a log on a full disk must not keep a checkpoint from being saved.
  if (!silent) std::fputs(fmt::format("{}{}\n", on_terminal() ? kClearLine : "", printable(text)).c_str(), stderr);
}

void print_result(std::string_view text) { fmt::print("{}", printable(text)); }

void print_error(std::string_view text) {
  std::fputs(fmt::format("{}miva: {}\n", on_terminal() ? kClearLine : "", printable(text)).c_str(), stderr);
}

void silence_notes() { silent = true; }

Progress::~Progress() {
  if (on_terminal()) std::fputs(kClearLine, stderr);
}

void Progress::update(double fraction, std::string_view detail) {
  const double now = stopwatch_.seconds();
  if (now - last_shown_ < (on_terminal() ? 0.1 : 15)) return;
  last_shown_ = now;

  fraction = std::clamp(fraction, 0.0, 1.0);
  std::string status = fmt::format("{:3.0f}%  {}", 100 * fraction, detail);
  if (fraction > 0) {
    const auto left = static_cast<long>(now * (1 - fraction) / fraction);
    status += fmt::format("  {}:{:02} left", left / 60, left % 60);
  }
  if (!on_terminal()) {
    note("{} {}", label_, status);
    return;
  }
  constexpr int kBarWidth = 20;
  const std::string bar(static_cast<size_t>(fraction * kBarWidth), '#');
  const std::string line = fmt::format("{} [{:<{}}] {}", printable(label_), bar, kBarWidth, status);
  // A line that wraps cannot be redrawn, so a long label loses its start.
  std::fputs((kClearLine + line.substr(line.size() - std::min(line.size(), terminal_width() - 1))).c_str(), stderr);
}

}  // namespace miva
