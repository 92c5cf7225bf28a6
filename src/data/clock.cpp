#include "data/clock.h"

#include <algorithm>

namespace miva {

void Clock::advance(double seconds) {
  // In the published games a slip is at most 3 s and a restart at least 100 s.
  constexpr double kLongestSlip = 30;
  if (latest_ && seconds < *latest_ - kLongestSlip) {
    ++clip_;
    latest_ = 0;
  }
  const double before = latest_.value_or(seconds);
  pause_ = std::max(0.0, seconds - before);
  elapsed_ += pause_;
  latest_ = std::max(before, seconds);
}

}  // namespace miva
