#include "data/feature_alignment.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "data/clock.h"
#include "data/line_spans.h"
#include "data/seating.h"

namespace miva {
namespace {

using FeatureRows = std::vector<const FeatureRow*>;

// Of each feature, over the rows in which it was measured.
std::vector<float> mean_of(const FeatureRows& rows, size_t width) {
  std::vector<double> sums(width);
  std::vector<double> counts(width);
  for (const FeatureRow* row : rows) {
    for (size_t i = 0; i < width; ++i) {
      if (!std::isfinite(row->values[i])) continue;
      sums[i] += row->values[i];
      ++counts[i];
    }
  }
  if (std::ranges::max(counts) == 0) return {};
  std::vector<float> means(width);
  for (size_t i = 0; i < width; ++i) means[i] = counts[i] > 0 ? static_cast<float>(sums[i] / counts[i]) : NAN;
  return means;
}

// It has, if it has no times or has the lines' own.
bool has_row_for_each_line(const FeatureTable& features, const Table& table) {
  if (std::ranges::none_of(features.rows, [](const FeatureRow& row) { return row.start.has_value(); })) return true;
  const auto starts_alike = [](const FeatureRow& row, const Line& line) {
    return !row.start || (line.seconds && std::abs(*row.start - *line.seconds) < 1);
  };
  return std::ranges::equal(features.rows, table.lines, starts_alike);
}

std::vector<std::vector<float>> rows_as_they_are(const FeatureTable& features, const Table& table,
                                                 const std::string& place) {
  if (features.rows.size() != table.lines.size()) {
    refuse(
        "{} has {} rows and its game has {} lines; write a row for each line, with NaN where nothing was measured, or "
        "give each row its time",
        place, features.rows.size(), table.lines.size());
  }
  std::vector<std::vector<float>> vectors;
  for (size_t at = 0; const FeatureRow& row : features.rows) {
    const Line& line = table.lines[at++];
    if (!row.speaker.empty() && person_of({row.speaker}, table.roster) != person_of(line, table.roster)) {
      refuse("{}, row {} is of {}, and line {} of its game is said by {}; put the rows in the order of the lines",
             place, row.number, quote(row.speaker), at, quote(line.speaker));
    }
    vectors.push_back(mean_of({&row}, features.width));
  }
  return vectors;
}

void refuse_other_times(const FeatureTable& features, const Table& table, const std::string& place) {
  std::optional<double> last_line;
  for (const Line& line : table.lines) last_line = std::max(last_line, line.seconds);
  if (!last_line) refuse("{} has rows with times, and its game has no timestamps; write a row for each line", place);
  // A recording may go on long after its game, but not a thousand times as long, as one in milliseconds seems to.
  constexpr double kMostTimesLonger = 100;
  constexpr double kShortGame = 60;
  for (const FeatureRow& row : features.rows) {
    if (!row.start) refuse("{}, row {} has no time, and others have; fill it in, or remove the row", place, row.number);
    if (*row.start <= kMostTimesLonger * std::max(*last_line, kShortGame)) continue;
    refuse(
        "{}, row {} has the time {}, and its game's last line is at {} s; write times in seconds, by the game's clock",
        place, row.number, *row.start, *last_line);
  }
}

// Time-stamped rows, by whose they are and in which clip.
class TimedRows {
 public:
  TimedRows(const FeatureTable& features, const Table& table, const std::string& place) {
    std::map<std::string, std::string> people = {{"", ""}};  // by the Speaker cell
    std::map<std::string, Clock> clocks;
    for (const FeatureRow& row : features.rows) {
      if (!people.contains(row.speaker)) people[row.speaker] = person_of({row.speaker}, table.roster);
      const std::string& person = people[row.speaker];
      clocks[person].advance(row.start.value_or(0));
      rows_[{person, clocks[person].clip()}].push_back(&row);
    }
    for (auto& [key, rows] : rows_) std::ranges::stable_sort(rows, {}, &FeatureRow::start);

    // Where some rows name a speaker, the others are of bystanders.
    by_speaker_ = people.size() > 1;
    const auto has_rows = [&](const Line& line) { return clocks.contains(person_of(line, table.roster)); };
    if (by_speaker_ && std::ranges::none_of(table.lines, has_rows)) {
      refuse("{}: its speakers, such as {}, say no line of its game; name them as the transcript does", place,
             quote(people.rbegin()->first));
    }
  }

  // A row that goes on after the line is left out, since it has seen the future.
  FeatureRows within(const Span& span, const std::string& person) const {
    const auto found = rows_.find({by_speaker_ ? person : "", span.clip});
    if (found == rows_.end()) return {};
    const auto first = std::ranges::lower_bound(found->second, span.start, {}, &FeatureRow::start);
    const auto last = std::ranges::lower_bound(found->second, span.end, {}, &FeatureRow::start);
    FeatureRows inside;
    std::copy_if(first, std::max(first, last), std::back_inserter(inside),
                 [&](const FeatureRow* row) { return row->end.value_or(span.end) <= span.end; });
    return inside;
  }

 private:
  std::map<std::pair<std::string, int>, FeatureRows> rows_;
  bool by_speaker_ = false;
};

}  // namespace

std::vector<std::vector<float>> align_features(const FeatureTable& features, const Table& table,
                                               const std::string& place) {
  if (has_row_for_each_line(features, table)) return rows_as_they_are(features, table, place);
  refuse_other_times(features, table, place);
  const TimedRows rows(features, table, place);
  std::vector<std::vector<float>> vectors;
  for (size_t at = 0; std::optional<Span> span : line_spans(table, SpeakingRate())) {
    const Line& line = table.lines[at++];
    if (span && line.end) span->end = *line.end;
    vectors.push_back(
        mean_of(span ? rows.within(*span, person_of(line, table.roster)) : FeatureRows(), features.width));
  }
  return vectors;
}

}  // namespace miva
