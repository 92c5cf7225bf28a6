#include "data/feature_alignment.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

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

// Times that are absent, or all alike as for a clip of each line, say nothing of where a row lies in the game.
bool has_game_times(const FeatureTable& features) {
  const auto first = features.rows.front().start;
  const bool are_alike = std::ranges::all_of(features.rows, [&](const FeatureRow& row) { return row.start == first; });
  return !are_alike || (features.rows.size() == 1 && first);
}

bool has_the_lines_times(const FeatureTable& features, const Table& table) {
  const auto starts_alike = [](const FeatureRow& row, const Line& line) {
    return !row.start || (line.seconds && std::abs(*row.start - *line.seconds) < 1);
  };
  return std::ranges::equal(features.rows, table.lines, starts_alike);
}

[[noreturn]] void refuse_row_count(const FeatureTable& features, const Table& table, const std::string& place) {
  refuse("{} has {} rows and its game has {} lines; write a row for each line, with NaN where nothing was measured",
         place, features.rows.size(), table.lines.size());
}

// Refuses a row whose speaker or words show that it is of another line.
void refuse_other_order(const FeatureTable& features, const Table& table, const std::string& place) {
  std::set<std::string_view> texts;
  for (const Line& line : table.lines) texts.insert(line.text);
  for (size_t at = 0; at < table.lines.size(); ++at) {
    const FeatureRow& row = features.rows[at];
    const Line& line = table.lines[at];
    const bool is_other_speaker =
        !row.speaker.empty() && person_of({row.speaker}, table.roster) != person_of(line, table.roster);
    const bool is_other_text = !row.text.empty() && row.text != line.text && texts.contains(row.text);
    if (!is_other_speaker && !is_other_text) continue;
    refuse("{}, row {} is not of line {} of its game, in which {} says {}; put the rows in the order of the lines",
           place, row.number, at + 1, line.speaker, quote(line.text));
  }
}

// A line's own row may say when the line ends, but not so late that it must have seen later ones.
void refuse_late_ends(const FeatureTable& features, const Table& table, const std::string& place) {
  constexpr double kSlack = 5;  // seconds
  const SpeakingRate slowest{.words_per_second = 1, .longest_line = INFINITY};
  const auto spans = line_spans(table, slowest);
  for (size_t at = 0; at < spans.size(); ++at) {
    const FeatureRow& row = features.rows[at];
    const auto& span = spans[at];
    if (!row.end || !span) continue;
    const double next_start = at + 1 < spans.size() ? table.lines[at + 1].seconds.value_or(0) : INFINITY;
    if (*row.end <= std::max(table.lines[at].end.value_or(span->end), next_start) + kSlack) continue;
    refuse("{}, row {} ends at {} s, long after its line and into later ones; end it with its line", place, row.number,
           *row.end);
  }
}

bool is_evenly_spaced(const FeatureTable& features) {
  constexpr double kRounding = 0.01;
  const auto time = [&](size_t at) { return features.rows[at].start.value_or(0); };
  for (size_t at = 2; at < features.rows.size(); ++at) {
    if (std::abs((time(at) - time(at - 1)) - (time(1) - time(0))) > kRounding) return false;
  }
  return true;
}

// Pooling would give one line's row to another, so a table of lines that does not fit its game is not pooled.
void refuse_table_of_lines(const FeatureTable& features, const Table& table, const std::string& place) {
  if (is_evenly_spaced(features) && features.rows.size() > 2) return;
  if (features.rows.size() == table.lines.size()) {
    refuse(
        "{} has a row for each line, but not the lines' times; put the rows in their order, or rename the column of "
        "times if it holds something else",
        place);
  }
  std::set<std::optional<double>> times;
  for (const Line& line : table.lines) times.insert(line.seconds);
  if (std::ranges::all_of(features.rows, [&](const FeatureRow& row) { return times.contains(row.start); }))
    refuse_row_count(features, table, place);
}

void refuse_other_times(const FeatureTable& features, const Table& table, const std::string& place) {
  std::optional<double> last_line;
  for (const Line& line : table.lines) last_line = std::max(last_line, line.seconds);
  if (!last_line) refuse("{} has rows with times, and its game has no timestamps; write a row for each line", place);
  double last_row = 0;
  for (const FeatureRow& row : features.rows) {
    if (!row.start) refuse("{}, row {} has no time, and others have; fill it in, or remove the row", place, row.number);
    last_row = std::max(last_row, *row.start);
  }
  // A recording may go on after its game or stop early, but by less than one in milliseconds or minutes seems to.
  constexpr double kMostTimesLonger = 100;
  constexpr double kMostTimesShorter = 30;
  constexpr double kShortGame = 60;  // seconds
  const bool is_too_long = last_row > kMostTimesLonger * std::max(*last_line, kShortGame);
  const bool is_too_short = *last_line > kShortGame && last_row * kMostTimesShorter < *last_line;
  if (is_too_long || is_too_short) {
    refuse("{} ends at the time {}, and its game's last line is at {} s; write times in seconds, by the game's clock",
           place, last_row, *last_line);
  }
}

int last_clip(const Table& table) {
  Clock clock;
  for (const Line& line : table.lines) {
    if (line.seconds) clock.advance(*line.seconds);
  }
  return clock.clip();
}

// Time-stamped rows, by whose they are and in which clip.
class TimedRows {
 public:
  TimedRows(const FeatureTable& features, const Table& table, const std::string& place) {
    std::map<std::string, std::string> people = {{"", ""}};  // by the Speaker cell
    std::map<std::string, Clock> clocks;
    const int clips = last_clip(table) + 1;
    by_speaker_ = std::ranges::any_of(features.rows, [](const FeatureRow& row) { return !row.speaker.empty(); });
    for (const FeatureRow& row : features.rows) {
      if (by_speaker_ && row.speaker.empty()) continue;  // a bystander
      if (!people.contains(row.speaker)) people[row.speaker] = person_of({row.speaker}, table.roster);
      const std::string& person = people[row.speaker];
      clocks[person].advance(row.start.value_or(0));
      FeatureRows& before = rows_[{person, clocks[person].clip()}];
      const bool goes_back = clocks[person].clip() >= clips || (!before.empty() && row.start < before.back()->start);
      const bool stands_still = !before.empty() && row.start == before.back()->start && !row.end;
      if (goes_back || stands_still) {
        refuse(
            "{}, row {} is no later than the row before; put the rows in the order of time, and if they are of several "
            "people, add a Speaker column",
            place, row.number);
      }
      before.push_back(&row);
    }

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
  std::vector<std::vector<float>> vectors;
  if (!has_game_times(features) || has_the_lines_times(features, table)) {
    if (features.rows.size() != table.lines.size()) refuse_row_count(features, table, place);
    refuse_other_order(features, table, place);
    if (has_game_times(features)) refuse_late_ends(features, table, place);
    for (const FeatureRow& row : features.rows) vectors.push_back(mean_of({&row}, features.width));
    return vectors;
  }
  refuse_other_times(features, table, place);
  refuse_table_of_lines(features, table, place);
  const TimedRows rows(features, table, place);
  for (size_t at = 0; std::optional<Span> span : line_spans(table, SpeakingRate())) {
    const Line& line = table.lines[at++];
    if (span && line.end) span->end = *line.end;
    vectors.push_back(
        mean_of(span ? rows.within(*span, person_of(line, table.roster)) : FeatureRows(), features.width));
  }
  return vectors;
}

}  // namespace miva
