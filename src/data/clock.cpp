#include "data/clock.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace miva {

std::optional<double> parse_timestamp(std::string_view text, const std::string& place) {
  if (trim(text).empty()) return std::nullopt;
  constexpr double kLatest = 1e10;
  const auto parts = split(text, ":");
  double seconds = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto part = parse_number(parts[i]);
    if (!part || *part < 0 || *part > (i == 0 ? kLatest : 60) || parts.size() > 3) {
      refuse("{}: the time is {}; expected MM:SS, H:MM:SS or an empty cell", place, quote(text));
    }
    seconds = (seconds * 60) + *part;
  }
  return seconds;
}

std::string format_timestamp(double seconds) {
  const auto whole = static_cast<long>(seconds);
  return fmt::format("{:02}:{:02}", whole / 60, whole % 60);
}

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
