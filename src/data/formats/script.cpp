#include "data/formats/script.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "data/formats/chat_log.h"
#include "data/timestamps.h"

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
  // "Ana 00:04: Hello."
  const std::string_view whole_head = line.substr(0, std::min(kLongestName, line.find(": ")));
  const size_t gap = whole_head.rfind(' ');
  if (const std::string_view time = whole_head.substr(gap + 1);
      line.substr(whole_head.size()).starts_with(':') && gap != std::string_view::npos &&
      time.find(':') != std::string_view::npos && clock_seconds(time) && looks_like_name(whole_head.substr(0, gap)))
    return Turn{.speaker = std::string(trim(whole_head.substr(0, gap))),
                .text = std::string(trim(line.substr(whole_head.size() + 1))),
                .start = std::string(time)};
  std::optional<Turn> turn = split_speaker(line);
  if (!turn) return std::nullopt;
  Turn timed = *turn;
  std::string_view rest = turn->text;
  if (!take_bracketed_time(rest, timed) || timed.start.find(':') == std::string::npos) return turn;
  timed.text = rest;
  return timed;
}

// A line, and the turn that it may open.
struct Opening {
  TextLine line;
  Turn turn;
  bool is_logged = false;  // with its time first
};

std::vector<Opening> find_openings(std::string_view text) {
  std::vector<Opening> openings;
  for (const TextLine& line : text_lines(text)) {
    const auto logged = open_logged_turn(line.text);
    Opening opening{line, logged ? *logged : open_named_turn(line.text).value_or(Turn()), logged.has_value()};
    opening.turn.number = line.number;
    if (logged || !opening.turn.speaker.starts_with("From ")) read_addressee(opening.turn);  // "From what I saw: ..."
    // A time may stand alone above its turn.
    const bool follows_time = !openings.empty() && openings.back().is_logged && openings.back().turn.speaker.empty() &&
                              openings.back().turn.text.empty();
    if (follows_time && opening.turn.start.empty() && looks_like_name(opening.turn.speaker)) {
      opening.turn.start = openings.back().turn.start;
      openings.pop_back();
    }
    openings.push_back(std::move(opening));
  }
  return openings;
}

struct Script {
  explicit Script(std::string_view text) {
    const std::vector<Opening> openings = find_openings(text);
    std::vector<std::string> found;
    for (const Opening& opening : openings) {
      time_first += opening.is_logged ? 1 : 0;
      timed += opening.turn.start.empty() ? 0 : 1;
      if (!opening.turn.speaker.empty()) found.push_back(opening.turn.speaker);
    }
    lines = openings.size();
    speakers = real_speakers(found);
    counted = {found.begin(), found.end()};
    for (const Opening& opening : openings) opening.turn.start.empty() ? add_untimed(opening) : add_timed(opening);
  }

  void add_timed(const Opening& opening) {
    Turn& turn = turns.emplace_back(opening.turn);
    // "Ana changed the subject to: wolves" is nobody's line.
    if (opening.is_logged && !speakers.contains(turn.speaker) && std::ranges::count(turn.speaker, ' ') > 1)
      turn.speaker.clear();
    is_in_message = opening.is_logged && (!turn.channel.empty() || dated_time(turn.start));
  }

  void add_untimed(const Opening& opening) {
    const std::string& speaker = opening.turn.speaker;
    const bool goes_on = is_in_message || (time_first > 0 && opening.line.is_indented);
    const bool is_named = !goes_on && speakers.contains(speaker);
    const bool is_stray = 2 * timed >= counted.size() && counted.count(speaker) == 1;
    if (is_named && !is_stray) return turns.push_back(opening.turn);
    if (turns.empty()) return;  // a title
    if (is_named && !doubtful) doubtful = opening.line;
    if (!goes_on && !speaker.empty()) joined.push_back(opening.line.number);
    turns.back().go_on(opening.line.text);
  }

  std::vector<Turn> turns;
  size_t lines = 0;
  size_t timed = 0;
  size_t time_first = 0;
  std::set<std::string> speakers;
  std::multiset<std::string> counted;
  bool is_in_message = false;  // of a chat program, which gives every turn a time, so that only a time can end it
  std::optional<TextLine> doubtful;
  std::vector<int> joined;  // the lines with a colon that were taken to go on from the one above
};

// Settings and logs have colons too.
bool sounds_like_talk(const Script& script) {
  const auto is_sentence = [](const Turn& turn) {
    return std::ranges::any_of(std::array{".", "?", "!", "。", "？", "！"},
                               [&](const char* mark) { return turn.text.ends_with(mark); });
  };
  const bool take_turns = script.speakers.size() > 1 && script.turns.size() > script.speakers.size();
  return script.timed > 0 || take_turns || std::ranges::any_of(script.turns, is_sentence);
}

}  // namespace

size_t count_signs_of_script(const TextFile& file) {
  constexpr size_t kMostLinesOfATurn = 10;
  const Script script(file.text);
  const bool is_a_remark = script.turns.size() == 1 && script.timed == 0 && script.turns.front().number > 1;
  if (is_a_remark || script.turns.empty() || script.turns.size() * kMostLinesOfATurn < script.lines) return 0;
  return sounds_like_talk(script) ? script.turns.size() + script.timed : 1;
}

Sheet read_script(const TextFile& file) {
  const Script script(file.text);
  if (script.doubtful) {
    refuse(
        "{}, line {}: {} has no time, and may be a new speaker or go on from the line above; give it a time, or join "
        "the two",
        file.name, script.doubtful->number, quote(script.doubtful->text));
  }
  Sheet sheet = turn_sheet(file, script.turns);
  if (!script.joined.empty())
    sheet.notes.push_back(
        fmt::format("what stands before the colon is taken for no name, so the turn above goes on ({})",
                    name_places("line", script.joined)));
  sheet.counts_seconds = false;
  sheet.may_tell_time_of_day = 2 * script.time_first > script.turns.size();
  return sheet;
}

}  // namespace miva
