#include "data/formats/turns.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "base/text.h"
#include "base/unicode.h"

namespace miva {
namespace {

// What heads a line of notes, and is nobody.
bool is_heading(std::string_view words) {
  static const std::set<std::string> headings = {
      "note",  "notes",   "todo",  "reminder", "title",  "date",     "time",     "place",        "location", "game",
      "round", "players", "roles", "rules",    "source", "author",   "licence",  "license",      "language", "summary",
      "ps",    "warning", "edit",  "result",   "winner", "duration", "speakers", "participants", "keywords", "version"};
  return headings.contains(lower(words));
}

// "iPhone" is not.
bool is_lower_word(std::string_view words) {
  const std::string_view first = words.substr(0, words.find(' '));
  return starts_in_lower_case(first) && folded(first) == composed(first);
}

}  // namespace

std::vector<TextLine> text_lines(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";  // of a file that was joined on
  std::vector<TextLine> lines;
  for (int number = 1; !text.empty(); ++number) {
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    if (const std::string_view line = trim(text.substr(0, end)); !line.empty())
      lines.push_back({number, line, lines.empty() || lines.back().number < number - 1, line.data() != text.data()});
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  return lines;
}

void Turn::go_on(std::string_view more) {
  if (!more.empty()) text.append(text.empty() ? "" : " ").append(more);
}

std::optional<Turn> split_speaker(std::string_view line) {
  constexpr size_t kLongestHead = 80;
  const std::string_view head = line.substr(0, kLongestHead);
  const std::string_view mark = line.starts_with('<') ? ">" : head.find("：") < head.find(':') ? "：" : ":";
  const size_t end = head.find(mark);
  if (end == std::string_view::npos) return std::nullopt;
  std::string_view name = trim(line.substr(0, end));
  std::string_view text = line.substr(end + mark.size());
  const auto is_digit = [](char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; };
  if (name.empty() || text.starts_with("//") || (is_digit(name.back()) && !text.empty() && is_digit(text.front())))
    return std::nullopt;  // a link, or "at 8:30"
  if (name.starts_with("**") && text.starts_with("**")) text.remove_prefix(2);
  if (name.starts_with('[') && name.ends_with(']')) name = name.substr(1, name.size() - 2);
  name = name.substr(std::min(name.size(), name.find_first_not_of(mark == ">" ? "<@+% " : "*")));  // with IRC's ranks
  if (const size_t dot = name.find(". "); dot != std::string_view::npos && parse_whole(name.substr(0, dot)))
    name.remove_prefix(dot + 2);  // a numbered list
  name = trim(name.substr(0, name.find_last_not_of('*') + 1));
  if (name.empty()) return std::nullopt;
  return Turn{.speaker = std::string(name), .text = std::string(trim(text))};
}

bool looks_like_name(std::string_view words) {
  constexpr size_t kMostWords = 5;
  constexpr size_t kLongestUncased = 8;  // letters
  static const std::set<std::string_view> particles = {"and", "van", "von", "de", "der", "den", "da",
                                                       "di",  "del", "la",  "le", "al",  "bin"};
  words = trim(words.substr(0, words.find('(', 1)));
  const auto has = [&](std::string_view mark) { return words.find(mark) != std::string_view::npos; };
  if (words.empty() || is_heading(words) ||
      std::ranges::any_of(std::array{"?", "!", "\"", "“", ";", "\t", "{", "=", "，", "。", "？", "！"}, has))
    return false;
  const std::vector<std::string_view> parts = split(words, " ");
  if (folded(words) == words && !starts_in_lower_case(words))
    return parts.size() <= 2 && count_letters(words) <= kLongestUncased * parts.size();
  if (is_lower_word(words)) return parts.size() <= 2;
  return parts.size() <= kMostWords && std::ranges::none_of(parts, [](std::string_view part) {
           return is_lower_word(part) && !particles.contains(part);
         });
}

std::set<std::string> real_speakers(const std::vector<std::string>& found) {
  std::map<std::string, int> counts;
  for (const std::string& speaker : found) ++counts[speaker];
  // Among names with capitals, "story: I robbed Ana" goes on from the line above.
  const bool has_lower_names = 2 * std::ranges::count_if(found, is_lower_word) > std::ssize(found);
  std::set<std::string> speakers;
  for (const auto& [speaker, count] : counts) {
    const bool recurs =
        count > 1 && std::ranges::count(speaker, ' ') < 3 && !is_heading(speaker) && !speaker.starts_with('"');
    if (recurs || (looks_like_name(speaker) && (has_lower_names || !is_lower_word(speaker)))) speakers.insert(speaker);
  }
  return speakers;
}

std::string name_places(const char* unit, std::vector<int> numbers) {
  constexpr size_t kMostNamed = 10;
  const size_t count = numbers.size();
  numbers.resize(std::min(count, kMostNamed));
  return fmt::format("{}{} {}{}", unit, count == 1 ? "" : "s", fmt::join(numbers, ", "),
                     count > kMostNamed ? fmt::format(" and {} more", count - kMostNamed) : "");
}

Sheet turn_sheet(const TextFile& file, const std::vector<Turn>& turns, const char* unit) {
  const Columns titles;
  std::vector<Csv::Row> rows = {{1, {titles.speaker, titles.line, titles.timestamp, titles.end, titles.channel}}};
  std::vector<int> unattributed;
  for (const Turn& turn : turns) {
    if (!turn.speaker.empty())
      rows.push_back({turn.number, {turn.speaker, turn.text, turn.start, turn.end, turn.channel}});
    if (turn.speaker.empty() && !turn.text.empty()) unattributed.push_back(turn.number);
  }
  const size_t named = rows.size() - 1;
  if (unattributed.size() > named) {
    refuse(
        "{}, {} {}: these captions name no speakers{}, and miva must know who says each line. Transcribe the "
        "recording with a diariser such as WhisperX, or put \"Name: \" in front of each",
        file.name, unit, unattributed.front(),
        named == 0 ? "" : fmt::format(" in {} of {} turns", unattributed.size(), named + unattributed.size()));
  }
  if (named == 0) refuse("{} holds no talk; add some, or remove the file", file.name);
  Sheet sheet(Csv(file.name, std::move(rows), unit), titles);
  sheet.counts_seconds = true;
  if (!unattributed.empty())
    sheet.notes.push_back(fmt::format("what names no speaker is left out ({})", name_places(unit, unattributed)));
  return sheet;
}

}  // namespace miva
