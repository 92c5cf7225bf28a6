#pragma once

#include <array>
#include <csignal>

namespace miva {

// While it lives, SIGTERM, SIGUSR1, Ctrl-C, a hangup, a closed pipe and a CPU limit ask for a stop in place of ending
// the process. A second Ctrl-C ends it.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  // Whether one has come since the last call. One that comes too late for this piece of work stops the next.
  static bool take();

 private:
  std::array<struct sigaction, 6> before_{};
};

}  // namespace miva
