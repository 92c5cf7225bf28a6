#include "data/clock.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace miva {

namespace {

// "1:30:00 PM" gives "13:30:00". Anything else is left as it is.
std::string without_meridiem(const std::string& cell) {
  const std::string text = replace_all(lower(cell), "\u202f", " ");
  const size_t colon = text.find(':');
  const auto hour = parse_number(text.substr(0, colon));
  if (!(text.ends_with("am") || text.ends_with("pm")) || !hour || *hour < 0 || *hour > 12) return cell;
  return fmt::format("{:02}{}", (static_cast<int>(*hour) % 12) + (text.ends_with("pm") ? 12 : 0),
                     trim(std::string_view(text).substr(colon, text.size() - 2 - colon)));
}

bool restore_from_hours(std::vector<std::string>& column) {
  const auto has_hours = [](const std::string& cell) { return std::ranges::count(cell, ':') == 2; };
  const auto has_minutes_only = [](const std::string& cell) { return std::ranges::count(cell, ':') == 1; };
  if (std::ranges::none_of(column, has_hours)) return false;
  // Beside MM:SS cells, a spreadsheet adds seconds only from 24:00 on, so an earlier hour there is a true one.
  const double earliest = std::ranges::any_of(column, has_minutes_only) ? 24 : 0;
  const auto is_true_time = [&](const std::string& cell) {
    return has_hours(cell) && (!cell.ends_with(":00") || parse_number(split(cell, ":")[0]).value_or(-1) < earliest);
  };
  if (std::ranges::any_of(column, is_true_time)) return false;
  for (std::string& cell : column) {
    if (has_hours(cell)) cell = fmt::format("{:0>5}", cell.substr(0, cell.size() - 3));
  }
  return true;
}

bool restore_from_days(std::vector<std::string>& column) {
  constexpr double kMostDays = 8;  // which stand for 192 minutes
  std::vector<double> days;
  bool has_long_fraction = false;
  bool whole_minutes = true;
  for (const std::string& cell : column) {
    const auto value = cell.empty() ? 0 : parse_number(replace_all(cell, ",", "."));
    if (!value || *value < 0 || *value > kMostDays) return false;
    days.push_back(*value);
    has_long_fraction = has_long_fraction || cell.size() > 5;
    whole_minutes = whole_minutes && std::abs(std::remainder(*value * 1440, 1)) < 0.01;
    if (std::abs(std::remainder(*value * 86400, 1)) > 0.1) return false;
  }
  if (!has_long_fraction) return false;
  for (size_t i = 0; i < column.size(); ++i) {
    if (!column[i].empty()) column[i] = format_timestamp(std::round(days[i] * (whole_minutes ? 1440 : 86400)));
  }
  return true;
}

}  // namespace

bool restore_timestamps(std::vector<std::string>& column) {
  std::ranges::transform(column, column.begin(), without_meridiem);
  return restore_from_hours(column) || restore_from_days(column);
}

std::optional<double> parse_timestamp(std::string_view text, const std::string& place) {
  if (trim(text).empty()) return std::nullopt;
  constexpr double kLatest = 1e10;
  const auto parts = split(text, ":");
  double seconds = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto part = parse_number(replace_all(parts[i], ",", "."));
    if (!part || *part < 0 || *part > (i == 0 ? kLatest : 60) || parts.size() > 3) {
      const bool has_date = text.find_first_of("/-", 1) != std::string_view::npos;
      refuse("{}: the time is {}; expected MM:SS, H:MM:SS or an empty cell{}", place, quote(text),
             has_date ? ". A spreadsheet may have made a date of it; format the column as text, or remove it" : "");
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
