#include "data/formats/sheet.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "data/labels.h"
#include "data/timestamps.h"

namespace miva {
namespace {

using Titles = std::vector<std::string>;

// The likeliest first.
Titles other_titles(std::string Columns::* which) {
  if (which == &Columns::speaker)
    return {"speaker_name", "speaker_id", "speaker_label", "player", "participant", "author", "sender", "name"};
  if (which == &Columns::line) return {"text", "utterance", "transcript", "message", "content", "dialogue"};
  return {};
}

Titles all_titles(const Columns& columns, std::string Columns::* which) {
  Titles titles = {columns.*which, Columns().*which};
  std::ranges::move(other_titles(which), std::back_inserter(titles));
  return titles;
}

const Titles& start_words() {
  static const Titles words = {"timestamp", "start", "starttime", "begin", "onset",
                               "datetime",  "time",  "timecode",  "date"};
  return words;
}

const std::map<std::string, std::string>& unit_words() {
  static const std::map<std::string, std::string> units = {
      {"ms", "milliseconds"}, {"msec", "milliseconds"}, {"millis", "milliseconds"}, {"milliseconds", "milliseconds"},
      {"s", "seconds"},       {"sec", "seconds"},       {"secs", "seconds"},        {"seconds", "seconds"},
      {"ss", "seconds"},      {"min", "minutes"},       {"minutes", "minutes"}};
  return units;
}

// "Start Time (ms)" and "startTime" give "start", and "Time" gives "time".
std::string time_title(const std::string& title) {
  Titles words = name_words(title);
  std::erase_if(words,
                [](const std::string& word) { return unit_words().contains(word) || word == "hh" || word == "mm"; });
  if (words.size() == 2 && (words[1] == "time" || words[1] == "timestamp" || words[1] == "timecode")) words.pop_back();
  return words.size() == 1 ? words.front() : "";
}

bool holds_times(const std::vector<Csv::Row>& rows, size_t column, bool with_dates) {
  constexpr int kCellsTried = 20;
  for (int tried = 0; const Csv::Row& row : rows) {
    const std::string_view cell = row[column];
    if (cell.empty() || is_missing(cell)) continue;
    if (with_dates ? dated_time(cell).has_value() : is_time(cell) || parse_number(cell)) return true;
    if (++tried == kCellsTried) break;
  }
  return false;
}

}  // namespace

Sheet::Sheet(Csv cells, const Schema& schema)
    : Csv(std::move(cells)), names_(schema.columns), knows_other_titles_(!schema.files.earlier_games) {
  // Not the channel, since a private row must reach no model, whichever release trained it.
  if (schema.files.earlier_games) names_.end = names_.event = names_.team = names_.role = "";
  if (knows_other_titles_) settle_titles();
}

void Sheet::settle_titles() {
  // Beside a Text column, one called Line may only count the lines.
  const auto counts = [&](const Row& row) { return parse_whole(row[column(Columns().line)]).has_value(); };
  const auto other = std::ranges::find_if(
      columns(), [](const std::string& title) { return std::ranges::count(other_titles(&Columns::line), title) > 0; });
  if (names_.line == Columns().line && other != columns().end() && std::ranges::all_of(rows(), counts))
    names_.line = *other;

  // The parts of a joined table may each have a title of their own for a column.
  for (const auto which : {&Columns::speaker, &Columns::line}) {
    for (const std::string& title : other_titles(which)) {
      const auto into = find(which);
      const auto from = column(title);
      if (into && from) merge_columns(*into, *from);
    }
  }
  const auto start = find(&Columns::timestamp);
  for (const std::string& word : start_words()) {
    const auto from = find_time({word});
    if (start && from && time_unit(*start) == time_unit(*from)) merge_columns(*start, *from);
  }
  may_tell_time_of_day = start && time_title(titles()[*start]) == "time" && column("date");
  const auto unread = std::ranges::find_first_of(titles(), start_words(), {}, time_title);
  if (!start && !names_.timestamp.empty() && unread != titles().end() && time_title(*unread) != "date")
    notes.push_back(fmt::format("{} holds no times that miva knows, so the lines have none", quote(*unread)));
}

Sheet::Sheet(Csv cells, Columns titles) : Csv(std::move(cells)), has_chosen_columns(false), names_(std::move(titles)) {}

Csv::Header Sheet::header(const Schema& schema) {
  return {{all_titles(schema.columns, &Columns::speaker), all_titles(schema.columns, &Columns::line)}};
}

std::optional<size_t> Sheet::find(std::string Columns::* which) const {
  if ((names_.*which).empty()) return std::nullopt;
  const bool is_end = which == &Columns::end;
  for (const std::string& title : all_titles(names_, which)) {
    const auto found = column(title);
    if (!found || (is_end && title == Columns().end)) continue;  // which `find_time` looks into
    // A column that the corpus has given another job, such as "Team" for the speaker, does not keep its usual one.
    const auto is_taken = [&](auto other) { return other != which && column(names_.*other) == found; };
    if (std::ranges::none_of(std::array{&Columns::speaker, &Columns::line, &Columns::game, &Columns::split,
                                        &Columns::truthfulness, &Columns::strategies},
                             is_taken))
      return found;
  }
  if (which == &Columns::game) return column("game_id");
  if (is_end) return find_time({"end", "endtime", "stop"});
  if (which != &Columns::timestamp || !knows_other_titles_) return std::nullopt;
  return find_time(start_words());
}

// Such a title may well stand over something else, such as "night", so some cell must be a time.
std::optional<size_t> Sheet::find_time(const std::vector<std::string>& words) const {
  for (const std::string& word : words) {
    for (size_t at = 0; at < titles().size(); ++at) {
      if (time_title(titles()[at]) != word) continue;
      if (holds_times(rows(), at, /*with_dates=*/word == "date")) return at;
    }
  }
  return std::nullopt;
}

std::string Sheet::time_unit(size_t column) const {
  if (counts_seconds) return "seconds";
  const Titles words = name_words(titles()[column]);
  if (std::ranges::count(words, "mm") > 0 && std::ranges::count(words, "hh") == 0) return "";  // "Time (mm:ss)"
  const auto unit = std::ranges::find_if(words, [](const std::string& word) { return unit_words().contains(word); });
  return unit == words.end() ? "" : unit_words().at(*unit);
}

}  // namespace miva
