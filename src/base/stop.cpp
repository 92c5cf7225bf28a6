#include "base/stop.h"

#include <atomic>

namespace miva {
namespace {

constexpr std::array kSignals = {SIGTERM, SIGUSR1, SIGINT, SIGHUP, SIGPIPE, SIGXCPU};
std::atomic<bool> asked = false;

}  // namespace

StopSignals::StopSignals() {
  for (size_t i = 0; i < kSignals.size(); ++i) {
    struct sigaction action{};
    action.sa_handler = [](int) { asked = true; };
    action.sa_flags = static_cast<int>(SA_RESTART | (kSignals[i] == SIGINT ? SA_RESETHAND : 0));
    ::sigaction(kSignals[i], nullptr, &before_[i]);
    const bool under_nohup = kSignals[i] == SIGHUP && before_[i].sa_handler == SIG_IGN;
    if (!under_nohup) ::sigaction(kSignals[i], &action, nullptr);
  }
}

StopSignals::~StopSignals() {
  for (size_t i = 0; i < kSignals.size(); ++i) ::sigaction(kSignals[i], &before_[i], nullptr);
}

bool StopSignals::take() { return asked.exchange(false); }

}  // namespace miva
