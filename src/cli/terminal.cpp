#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/text.h"

namespace miva {
namespace {

constexpr const char* kClearLine = "\r\033[K";

bool on_terminal() { return ::isatty(STDERR_FILENO) != 0; }

size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// Not fmt::print, which throws: a log on a full disk must not keep a checkpoint from being saved.
void print_line(std::string_view text) {
  std::fputs(fmt::format("{}{}\n", on_terminal() ? kClearLine : "", text).c_str(), stderr);
}

class TerminalBar {
 public:
  explicit TerminalBar(std::string_view label) : label_(label) {}
  TerminalBar(const TerminalBar&) = delete;
  TerminalBar& operator=(const TerminalBar&) = delete;
  ~TerminalBar() {
    if (on_terminal()) std::fputs(kClearLine, stderr);
  }

  void show(double done, std::string_view detail) {
    constexpr double kSecondsBetweenLines = 15;
    std::string status = fmt::format("{:3.0f}%  {}", 100 * done, detail);
    if (!first_done_) first_done_ = done;
    if (done > *first_done_) {
      const auto left = static_cast<long>(since_start_.seconds() * (1 - done) / (done - *first_done_));
      status += fmt::format("  {}:{:02} left", left / 60, left % 60);
    }
    if (on_terminal()) {
      draw(done, status);
    } else if (since_line_.seconds() >= kSecondsBetweenLines) {
      print_line(label_ + " " + status);
      since_line_ = {};
    }
  }

 private:
  void draw(double done, const std::string& status) const {
    constexpr int kBarWidth = 20;
    const std::string bar(static_cast<size_t>(done * kBarWidth), '#');
    const std::string line = fmt::format("{} [{:<{}}] {}", label_, bar, kBarWidth, status);
    // A line that wraps cannot be redrawn, so a long label loses its start.
    std::fputs((kClearLine + line.substr(line.size() - std::min(line.size(), terminal_width() - 1))).c_str(), stderr);
  }

  std::string label_;
  std::optional<double> first_done_;
  Stopwatch since_start_;
  Stopwatch since_line_;
};

}  // namespace

void show_on_terminal(Context& context) {
  context.note = print_line;
  context.open_bar = [](std::string_view label) {
    return std::bind_front(&TerminalBar::show, std::make_shared<TerminalBar>(label));
  };
}

void print_result(std::string_view text) { fmt::print("{}", printable(text)); }

void print_error(std::string_view text) { print_line("miva: " + printable(text)); }

}  // namespace miva
