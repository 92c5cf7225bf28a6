#include "data/timestamps.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <regex>

#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

constexpr size_t kLongestTime = 64;  // bytes

std::string plain_time(std::string_view text) {
  std::string time = lower(trim(text));
  for (const auto& [from, to] : {std::pair{"\u202f", " "}, {"\u00a0", " "}, {". m.", "m"}, {".m.", "m"}})
    time = replace_all(time, from, to);
  return time;
}

// "20:15, 08/03/2024" and "mar 8, 2024 20:15" with the date as `dated_time` takes it.
std::string date_in_front(const std::string& text) {
  static const std::regex time_first(R"(^(\d\d?:[\d:]+(?: ?[ap]m)?),? +(\d+[-/.]\d+[-/.]\d+)$)");
  static const std::regex month_first(R"(^([a-z]{3})[a-z]* (\d\d?), (\d{4}))");
  return std::regex_replace(std::regex_replace(text, time_first, "$2 $1"), month_first, "$2-$1-$3");
}

std::optional<double> seconds_since_1970(int year, int month, int day, double time) {
  constexpr int kCentury = 2000;
  constexpr int kMostDays = 31;
  if (month > kMostDays || day > kMostDays) return std::nullopt;
  const auto date = std::chrono::year(year < 100 ? kCentury + year : year) / month / day;
  if (!date.ok()) return std::nullopt;
  return static_cast<double>(std::chrono::sys_seconds(std::chrono::sys_days(date)).time_since_epoch().count()) + time;
}

int month_number(const std::string& name) {
  const size_t at = std::string_view("jan feb mar apr may jun jul aug sep oct nov dec").find(name);
  return at == std::string_view::npos ? 0 : static_cast<int>(at / 4) + 1;
}

}  // namespace

std::string without_meridiem(std::string_view text) {
  const std::string time = plain_time(text);
  if (!time.ends_with("am") && !time.ends_with("pm")) return std::string(text);
  const size_t colon = time.find(':');
  const int hour = parse_whole(time.substr(0, colon)).value_or(-1);
  if (hour < 0 || hour > 12) return std::string(text);
  const std::string_view rest = trim(std::string_view(time).substr(colon, time.size() - 2 - colon));
  return fmt::format("{:02}{}{}", (hour % 12) + (time.ends_with("pm") ? 12 : 0), rest,
                     std::ranges::count(rest, ':') == 1 ? ":00" : "");
}

std::optional<double> clock_seconds(std::string_view text) {
  constexpr double kLatest = 1e10;
  if (text.size() > kLongestTime) return std::nullopt;
  if (text.starts_with("0 days ")) text.remove_prefix(text.rfind(' '));  // as pandas writes a duration
  if (text.ends_with('s')) text.remove_suffix(1);
  const std::string time = replace_all(without_meridiem(text), ",", ".");
  std::vector<std::string_view> parts =
      split(time, std::ranges::count(time, ':') + std::ranges::count(time, ';') == 3 ? ":;" : ":");
  if (parts.size() == 4 && parse_whole(parts.back())) parts.pop_back();
  if (parts.size() > 3) return std::nullopt;
  double seconds = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto part = parse_number(parts[i]);
    if (!part || *part < 0 || *part > (i == 0 ? kLatest : 60)) return std::nullopt;
    seconds = (seconds * 60) + *part;
  }
  return seconds;
}

std::optional<DatedTime> dated_time(std::string_view text) {
  static const std::regex pattern(
      R"((\d{1,4})[-/.](\d\d?|[a-z]{3})[-/.](\d{1,4})(?:t|,? +))"
      R"((\d\d?[:.]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?) ?(?:z|utc|([+-])(\d\d):?(\d\d)?)?)");
  if (text.size() > kLongestTime) return std::nullopt;
  const std::string plain = date_in_front(plain_time(text));
  std::smatch found;
  if (!std::regex_match(plain, found, pattern)) return std::nullopt;
  const auto number = [&](int group) { return parse_whole(found.str(group)).value_or(0); };
  std::string clock = found.str(4);
  clock[clock.find_first_of(":.")] = ':';
  clock = without_meridiem(clock);
  const auto local = clock_seconds(std::ranges::count(clock, ':') == 1 ? clock + ":00" : clock);
  if (!local) return std::nullopt;
  const int offset = (found[5] == "-" ? -1 : 1) * ((3600 * number(6)) + (60 * number(7)));
  const auto on = [&](int year, int month, int day) { return seconds_since_1970(year, month, day, *local - offset); };

  const bool names_month = !parse_whole(found.str(2));
  const int middle = names_month ? month_number(found.str(2)) : number(2);
  const bool year_first = found.length(1) == 4;
  DatedTime time{.day_first = year_first ? on(number(1), middle, number(3)) : on(number(3), middle, number(1))};
  time.month_first = year_first || names_month ? time.day_first : on(number(3), number(1), middle);
  return time.day_first || time.month_first ? std::optional(time) : std::nullopt;
}

bool is_time(std::string_view text) { return clock_seconds(text) || dated_time(text); }

std::optional<double> parse_timestamp(std::string_view text, const std::string& place) {
  if (trim(text).empty()) return std::nullopt;
  if (const auto seconds = clock_seconds(text)) return seconds;
  if (const auto dated = dated_time(text)) {
    if (dated->day_first && dated->month_first && dated->day_first != dated->month_first)
      refuse("{}: in {} the day or the month may come first; write it as YYYY-MM-DD", place, quote(text));
    return dated->day_first ? dated->day_first : dated->month_first;
  }
  const bool has_date = text.find_first_of("/-", 1) != std::string_view::npos;
  refuse("{}: the time is {}; expected MM:SS, H:MM:SS, a date with a time, or an empty cell{}", place, quote(text),
         has_date ? ". A spreadsheet may have made a date of it; format the column as text, or remove it" : "");
}

std::string format_timestamp(double seconds) {
  const auto whole = static_cast<long>(seconds);
  return fmt::format("{:02}:{:02}", whole / 60, whole % 60);
}

std::string exact_timestamp(double seconds) {
  const long milliseconds = std::lround(seconds * 1000);
  const std::string whole = format_timestamp(static_cast<double>(milliseconds) / 1000);
  return milliseconds % 1000 == 0 ? whole : fmt::format("{}.{:03}", whole, milliseconds % 1000);
}

}  // namespace miva
