#include "data/formats/script.h"

#include <algorithm>

#include "base/text.h"
#include "data/formats/chat_log.h"

namespace miva {
namespace {

// "Ana (00:04): Hello.", also without the colon, or with the time after it.
std::optional<Turn> open_named_turn(std::string_view line) {
  constexpr size_t kLongestName = 80;
  const std::string_view head = line.substr(0, std::min({kLongestName, line.find(':'), line.find("：")}));
  for (size_t at = 0; (at = head.find_first_of("([", at + 1)) != std::string_view::npos;) {
    Turn turn{.speaker = std::string(trim(line.substr(0, at)))};
    std::string_view rest = line.substr(at);
    if (!take_bracketed_time(rest, turn)) continue;
    const size_t colon = rest.starts_with(':') ? 1 : rest.starts_with("：") ? std::string_view("：").size() : 0;
    if (colon == 0 && (turn.start.find(':') == std::string::npos || !looks_like_name(turn.speaker))) break;
    turn.text = trim(rest.substr(colon));
    return turn;
  }
  std::optional<Turn> turn = split_speaker(line);
  if (!turn) return std::nullopt;
  Turn timed = *turn;
  std::string_view rest = turn->text;
  if (!take_bracketed_time(rest, timed) || timed.start.find(':') == std::string::npos) return turn;
  timed.text = rest;
  return timed;
}

struct Script {
  std::vector<Turn> turns;
  size_t lines = 0;
  size_t timed = 0;
  size_t time_first = 0;
  std::optional<TextLine> doubtful;
};

// Whether what stands before the colon of a line with a time is a person, as against "Ana changed the subject to".
bool is_timed_speaker(const Turn& turn, const std::set<std::string>& speakers) {
  return speakers.contains(turn.speaker) || std::ranges::count(turn.speaker, ' ') < 3;
}

Script parse_script(std::string_view text) {
  const std::vector<TextLine> lines = text_lines(text);
  Script script{.lines = lines.size()};
  std::vector<std::optional<Turn>> openings;
  std::vector<std::string> found;
  for (const TextLine& line : lines) {
    const auto logged = open_logged_turn(line.text);
    const auto& opening = openings.emplace_back(logged ? logged : open_named_turn(line.text));
    script.time_first += logged ? 1 : 0;
    script.timed += opening && !opening->start.empty() ? 1 : 0;
    if (opening && !opening->speaker.empty()) found.push_back(opening->speaker);
  }
  const std::set<std::string> speakers = real_speakers(found);
  const std::multiset<std::string> counted(found.begin(), found.end());
  const bool has_times = 2 * script.timed >= found.size();
  for (size_t at = 0; at < lines.size(); ++at) {
    Turn turn = openings[at].value_or(Turn());
    turn.number = lines[at].number;
    const bool is_named = speakers.contains(turn.speaker);
    const bool is_stray = has_times && turn.start.empty() && counted.count(turn.speaker) == 1;
    if (!turn.start.empty() && !is_timed_speaker(turn, speakers)) turn.speaker.clear();
    if (is_named && is_stray && !script.turns.empty() && !script.doubtful) script.doubtful = lines[at];
    if (!turn.start.empty() || (is_named && !is_stray)) {
      script.turns.push_back(std::move(turn));
    } else if (!script.turns.empty()) {
      script.turns.back().go_on(lines[at].text);
    }
  }
  return script;
}

}  // namespace

size_t count_signs_of_script(const TextFile& file) {
  constexpr size_t kMostLinesOfATurn = 10;
  const Script script = parse_script(file.text);
  const bool is_a_remark = script.turns.size() == 1 && script.timed == 0 && script.turns.front().number > 1;
  return is_a_remark || script.turns.size() * kMostLinesOfATurn < script.lines ? 0 : script.turns.size() + script.timed;
}

Sheet read_script(const TextFile& file) {
  const Script script = parse_script(file.text);
  if (script.doubtful) {
    refuse(
        "{}, line {}: {} has no time, and may be a new speaker or go on from the line above; give it a time, or join "
        "the two",
        file.name, script.doubtful->number, quote(script.doubtful->text));
  }
  Sheet sheet = turn_sheet(file, script.turns);
  sheet.counts_seconds = false;
  sheet.may_tell_time_of_day = 2 * script.time_first > script.turns.size();
  return sheet;
}

}  // namespace miva
