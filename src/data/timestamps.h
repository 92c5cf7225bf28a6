#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace miva {

// The seconds of "MM:SS", "H:MM:SS", "8:15 PM", plain seconds, or a timecode. A timecode's frames are dropped, since it
// does not say how many make a second.
std::optional<double> clock_seconds(std::string_view text);

// A date with a time, in seconds since 1970. 03/08/2024 has both readings, and 2024-03-08 gives the same for both.
struct DatedTime {
  std::optional<double> day_first;
  std::optional<double> month_first;
};
std::optional<DatedTime> dated_time(std::string_view text);

bool is_time(std::string_view text);  // of either kind

// A time on its own, of either kind. An empty text has none; anything else is refused at `place`.
std::optional<double> parse_timestamp(std::string_view text, const std::string& place);

std::string without_meridiem(std::string_view text);  // "1:30 PM" gives "13:30:00", and anything else stays as it is
std::string format_timestamp(double seconds);         // MM:SS
std::string exact_timestamp(double seconds);          // with the milliseconds, if there are any

}  // namespace miva
