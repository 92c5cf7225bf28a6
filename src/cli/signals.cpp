#include "cli/signals.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

namespace miva {
namespace {

constexpr std::array kSignals = {SIGTERM, SIGUSR1, SIGINT, SIGHUP, SIGPIPE, SIGXCPU};
std::atomic<bool> asked = false;

// `ulimit -t` sets the hard limit too, which kills without a signal that can be caught.
void warn_before_cpu_limit() {
  constexpr rlim_t kLongestWarning = 120;  // seconds of CPU
  rlimit limit{};
  if (::getrlimit(RLIMIT_CPU, &limit) != 0 || limit.rlim_max == RLIM_INFINITY || limit.rlim_cur < limit.rlim_max ||
      limit.rlim_max < 2)
    return;
  limit.rlim_cur -= std::clamp<rlim_t>(limit.rlim_max / 5, 1, kLongestWarning);
  ::setrlimit(RLIMIT_CPU, &limit);
}

class CaughtSignals {
 public:
  CaughtSignals() {
    warn_before_cpu_limit();
    for (size_t i = 0; i < kSignals.size(); ++i) {
      struct sigaction action{};
      action.sa_handler = [](int) { asked = true; };
      action.sa_flags = static_cast<int>(SA_RESTART | (kSignals[i] == SIGINT ? SA_RESETHAND : 0));
      ::sigaction(kSignals[i], nullptr, &before_[i]);
      const bool under_nohup = kSignals[i] == SIGHUP && before_[i].sa_handler == SIG_IGN;
      if (!under_nohup) ::sigaction(kSignals[i], &action, nullptr);
    }
  }

  ~CaughtSignals() {
    for (size_t i = 0; i < kSignals.size(); ++i) ::sigaction(kSignals[i], &before_[i], nullptr);
  }

  CaughtSignals(const CaughtSignals&) = delete;
  CaughtSignals& operator=(const CaughtSignals&) = delete;

 private:
  std::array<struct sigaction, kSignals.size()> before_{};
};

}  // namespace

void stop_on_signals(Context& context) {
  context.wants_stop = [] { return asked.load(); };
  context.catch_signals = [] { return std::make_shared<CaughtSignals>(); };
}

}  // namespace miva
