#include "data/formats/time_columns.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/progress.h"
#include "base/text.h"
#include "data/labels.h"
#include "data/timestamps.h"

namespace miva {
namespace {

using Cells = std::vector<std::string>;

constexpr double kMinute = 60;
constexpr double kHour = 3600;
constexpr double kDay = 86400;

long colons_in(const std::string& cell) { return std::ranges::count(cell, ':'); }
std::optional<double> plain_number(const std::string& cell) { return parse_number(replace_all(cell, ",", ".")); }

bool all_filled_cells(const Cells& cells, const auto& fit) {
  return !std::ranges::all_of(cells, &std::string::empty) &&
         std::ranges::all_of(cells, [&](const std::string& cell) { return cell.empty() || fit(cell); });
}

std::vector<double> values_of(const Cells& cells) {
  std::vector<double> values;
  for (const std::string& cell : cells) {
    if (const auto value = colons_in(cell) == 0 ? plain_number(cell) : clock_seconds(cell)) values.push_back(*value);
  }
  return values;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

// From each time to the next, without the falls at which a clip or a game begins.
std::vector<double> steps_of(const std::vector<double>& times) {
  std::vector<double> steps;
  for (size_t at = 1; at < times.size(); ++at) {
    if (times[at] >= times[at - 1]) steps.push_back(times[at] - times[at - 1]);
  }
  return steps;
}

// A spreadsheet stores a time as a share of a day, and saves that where the cell has lost its format.
void write_days_as_times(Cells& cells) {
  constexpr double kMostDays = 8;
  const auto is_whole = [](const std::string& cell, double parts, double slack) {
    const double days = plain_number(cell).value_or(-1);
    return days >= 0 && days <= kMostDays && std::abs(std::remainder(days * parts, 1)) < slack;
  };
  if (!all_filled_cells(cells, [&](const std::string& cell) { return is_whole(cell, kDay, 0.1); }) ||
      std::ranges::none_of(cells, [](const std::string& cell) { return cell.size() > 5; }))
    return;
  const bool whole_minutes =
      all_filled_cells(cells, [&](const std::string& cell) { return is_whole(cell, kDay / kMinute, 0.01); });
  for (std::string& cell : cells) {
    const auto days = plain_number(cell);
    if (days)
      cell = whole_minutes ? format_timestamp(std::round(*days * kDay / kMinute)) + ":00"
                           : format_timestamp(std::round(*days * kDay));
  }
}

// A spreadsheet takes 01:30 for hours and minutes, and saves it as 1:30:00.
bool may_be_rewritten(const Cells& cells) {
  const auto has_hours = [](const std::string& cell) { return colons_in(cell) == 2; };
  // Beside MM:SS cells, it adds seconds only from 24:00 on, so an earlier hour there is a true one.
  const double earliest = std::ranges::count(cells, 1, colons_in) > 0 ? kDay : 0;
  const auto is_true_time = [&](const std::string& cell) {
    return has_hours(cell) && (!cell.ends_with(":00") || clock_seconds(cell).value_or(-1) < earliest);
  };
  return std::ranges::any_of(cells, has_hours) && std::ranges::none_of(cells, is_true_time);
}

void undo_rewriting(Cells& cells) {
  for (std::string& cell : cells) {
    if (colons_in(cell) == 2 && cell.ends_with(":00")) cell = fmt::format("{:0>5}", cell.substr(0, cell.size() - 3));
  }
}

class TimeReader {
 public:
  TimeReader(const Sheet& sheet, const FileOptions& options) : sheet_(sheet), options_(options) {
    const auto start = sheet.find(&Columns::timestamp);
    const auto end = start ? sheet.find(&Columns::end) : std::nullopt;
    for (const Csv::Row& row : sheet.rows()) {
      starts_.push_back(is_missing(row[start]) ? "" : without_meridiem(row[start]));
      ends_.push_back(is_missing(row[end]) ? "" : without_meridiem(row[end]));
      has_meridiem_ = has_meridiem_ || (!starts_.back().empty() && starts_.back() != row[start]);
    }
    unit_ = options.earlier_games ? "spreadsheet" : options.time_unit;
    const std::string own = start && !options.earlier_games ? sheet.time_unit(*start) : "";
    if (!own.empty() && unit_ != "auto" && unit_ != own)
      note("{} says that its times are in {}, so time_unit does not apply to it", sheet.name(), own);
    if (!own.empty()) unit_ = own;
    keeps_text_ = unit_ == "auto" || unit_ == "spreadsheet";
    if (keeps_text_) settle_unit();
    settle_dates();
  }

  RowTime read(size_t at) const {
    const std::string& start = starts_[at];
    const std::string place = sheet_.place(sheet_.rows()[at]);
    constexpr double kLongAfter1970 = 1e8;
    RowTime time{start, seconds(start, place), start.empty() ? std::nullopt : seconds(ends_[at], place)};
    if (!time.start) return time;
    time.is_dated = !options_.earlier_games && *time.start > kLongAfter1970;
    const bool is_plain = colons_in(start) < 3 && start.find_first_not_of("0123456789:.,") == std::string::npos;
    if (!keeps_text_ || (!is_plain && !options_.earlier_games)) time.text = exact_timestamp(*time.start);
    if (time.end && *time.end < *time.start) time.end.reset();
    return time;
  }

 private:
  [[noreturn]] void refuse_doubt(const char* key, const char* choices) const {
    const auto last = std::ranges::find_if_not(starts_.rbegin(), starts_.rend(), &std::string::empty);
    const Csv::Row& row = sheet_.rows()[starts_.rend() - last - 1];
    refuse("{}: times such as {} can be read in two ways. Set {} (in corpus.json, or with --{}) to {}",
           sheet_.place(row), quote(row[sheet_.find(&Columns::timestamp)]), key, replace_all(key, "_", "-"), choices);
  }

  void settle_unit() {
    write_days_as_times(starts_);
    write_days_as_times(ends_);
    if (may_be_rewritten(starts_) && (unit_ == "spreadsheet" || is_rewritten())) {
      if (unit_ == "auto") note("{}: a spreadsheet has rewritten the times, so they are read as MM:SS", sheet_.name());
      undo_rewriting(starts_);
      undo_rewriting(ends_);
    } else if (unit_ == "auto" && all_filled_cells(starts_, plain_number) && counts_milliseconds()) {
      unit_ = "milliseconds";
      keeps_text_ = false;
    } else if (unit_ == "auto" && sheet_.may_tell_time_of_day && is_like_time_of_day()) {
      refuse_doubt("time_unit", R"("minutes" if they are HH:MM, or "seconds" if they are MM:SS)");
    }
  }

  bool is_rewritten() const {
    constexpr size_t kManyLines = 20;
    if (std::ranges::count(starts_, 1, colons_in) > 0) return true;
    const std::vector<double> times = values_of(starts_);
    const std::vector<double> steps = steps_of(times);
    if (has_meridiem_ && !times.empty() && times.front() >= 5 * kHour)
      return false;  // a recording's clock starts near 00:00
                     // No table says a line in every second, so this is a clock that counts minutes.
    if (std::reduce(steps.begin(), steps.end()) <= kMinute * static_cast<double>(steps.size())) return false;
    // And no recording runs for hours with every line on the minute.
    if (times.size() >= kManyLines && times.front() < kHour && std::ranges::max(times) > 3 * kHour) return true;
    refuse_doubt("time_unit", R"("seconds" if they are H:MM:SS, or "spreadsheet" if one has made them out of MM:SS)");
  }

  bool counts_milliseconds() const {
    constexpr double kTooManySeconds = 200;  // for the usual line, or the pause after it
    constexpr double kFarFuture = 1e11;      // as seconds since 1970
    constexpr double kLongAfter1970 = 1e9;   // and as milliseconds, longer than any recording
    const std::vector<double> times = values_of(starts_);
    if (times.front() > kLongAfter1970) return times.front() > kFarFuture;
    std::vector<double> lengths;
    for (size_t at = 0; at < starts_.size(); ++at) {
      const auto start = plain_number(starts_[at]);
      const auto end = plain_number(ends_[at]);
      if (start && end && *end > *start) lengths.push_back(*end - *start);
    }
    if (!lengths.empty()) return median_of(lengths) >= kTooManySeconds;
    std::vector<double> steps = steps_of(times);
    std::erase(steps, 0);
    if (median_of(steps) >= kTooManySeconds) refuse_doubt("time_unit", R"("milliseconds" or "seconds")");
    return false;
  }

  // A recording's clock starts near 00:00.
  bool is_like_time_of_day() const {
    const std::vector<double> times = values_of(starts_);
    const auto is_short = [](const std::string& cell) { return colons_in(cell) == 1 && cell.size() <= 5; };
    return all_filled_cells(starts_, is_short) && times.size() > 1 && times.front() >= 5 * kMinute &&
           std::ranges::max(times) < 24 * kMinute;
  }

  void settle_dates() {
    std::vector<DatedTime> dates;
    for (const std::string& cell : starts_) {
      if (const auto date = clock_seconds(cell) ? std::nullopt : dated_time(cell)) dates.push_back(*date);
    }
    const auto all_have = [&](auto order) {
      return std::ranges::all_of(dates, [&](const DatedTime& date) { return (date.*order).has_value(); });
    };
    const bool may_be_day = all_have(&DatedTime::day_first);
    const bool may_be_month = all_have(&DatedTime::month_first);
    month_first_ = options_.date_order == "month_first" || (options_.date_order == "auto" && !may_be_day);
    if (options_.date_order != "auto" || !may_be_day || !may_be_month) return;
    // Only the pauses matter, so neither does the order while the date stays the same.
    const auto gap = [](const DatedTime& date) {
      return std::round(date.day_first.value_or(0) - date.month_first.value_or(0));
    };
    if (std::ranges::any_of(dates, [&](const DatedTime& date) { return gap(date) != gap(dates.front()); }))
      refuse_doubt("date_order", R"("day_first" or "month_first")");
  }

  std::optional<double> seconds(const std::string& cell, const std::string& place) const {
    constexpr double kMostMilliseconds = 1e13;
    const auto number = plain_number(cell);
    if (unit_ == "milliseconds" && number && *number >= 0 && *number < kMostMilliseconds) return *number / 1000;
    if (const auto clock = clock_seconds(cell))
      return *clock * (unit_ == "minutes" && colons_in(cell) < 2 ? kMinute : 1);
    const auto date = cell.empty() ? std::nullopt : dated_time(cell);
    if (!date) return parse_timestamp(cell, place);
    const auto time = month_first_ ? date->month_first : date->day_first;
    if (!time)
      refuse("{}: {} is no date with the {} first; correct it, or date_order", place, quote(cell),
             month_first_ ? "month" : "day");
    return time;
  }

  const Sheet& sheet_;
  const FileOptions& options_;
  Cells starts_;
  Cells ends_;
  std::string unit_;
  bool keeps_text_ = true;
  bool month_first_ = false;
  bool has_meridiem_ = false;
};

}  // namespace

std::vector<RowTime> read_times(const Sheet& sheet, const FileOptions& options) {
  const TimeReader reader(sheet, options);
  std::vector<RowTime> times;
  times.reserve(sheet.rows().size());
  for (size_t at = 0; at < sheet.rows().size(); ++at) times.push_back(reader.read(at));
  return times;
}

}  // namespace miva
