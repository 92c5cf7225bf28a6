#include "data/formats/chat_log.h"

#include <algorithm>
#include <regex>

#include "base/text.h"
#include "base/unicode.h"
#include "data/timestamps.h"

namespace miva {
namespace {

constexpr size_t kLongestLogHead = 160;  // bytes

bool starts_with_digit(std::string_view text) { return text.find_first_of("0123456789") == 0; }

// The longest run of words at the front that is a time.
std::string take_bare_time(std::string_view& text) {
  constexpr size_t kLongest = 48;
  if (!starts_with_digit(text)) return "";
  for (size_t end = std::min(text.size(), kLongest); end > 0; --end) {
    if (end < text.size() && std::string_view(" \t|").find(text[end]) == std::string_view::npos) continue;
    const std::string_view time = trim(text.substr(0, end));
    const bool is_clock = time.find(':') != std::string_view::npos && clock_seconds(time);
    if (!is_clock && !dated_time(time)) continue;
    text = trim(text.substr(end));
    return std::string(time);
  }
  return "";
}

bool take_dash(std::string_view& text) {
  for (const std::string_view dash : {"-->", "->", "-", "–", "|", ":"}) {
    if (!text.starts_with(dash)) continue;
    text = trim(text.substr(dash.size()));
    return true;
  }
  return false;
}

}  // namespace

void read_addressee(Turn& turn) {
  static const std::regex zoom(R"(From +(.+?)(?: +[Tt]o +(.+))?)");
  static const std::regex whisper(R"((.+?) *(?:->|→|\((?=[Ww]hisper|[Pp]rivate|DM)) *(.+?)\)?)");
  const std::string head = turn.speaker;

  std::smatch found;
  if (head.size() > kLongestLogHead ||
      (!std::regex_match(head, found, zoom) && !std::regex_match(head, found, whisper)))
    return;
  turn.speaker = found.str(1);
  const std::string addressee = lower(found.str(2));
  if (!addressee.starts_with("everyone") && addressee != "all") turn.channel = found.str(2);
}

bool take_bracketed_time(std::string_view& text, Turn& turn) {
  const size_t close = text.substr(0, kLongestLogHead).find_first_of(")]");
  if (text.find_first_of("([") != 0 || close == std::string_view::npos) return false;
  const std::string_view inside = trim(text.substr(1, close - 1));
  std::string_view start = inside;
  std::string_view end;
  for (const std::string_view dash : {"-->", "->", " - ", "–", "-"}) {
    const size_t at = inside.find(dash);
    if (at == std::string_view::npos || !is_time(trim(inside.substr(0, at))) || is_time(inside)) continue;
    start = trim(inside.substr(0, at));
    end = trim(inside.substr(at + dash.size()));
    break;
  }
  // One with a slip in it is taken too, to be refused later.
  if (!starts_with_digit(start) || (start.find(':') == std::string_view::npos && !is_time(start))) return false;
  turn.start = start;
  turn.end = end;
  text = trim(text.substr(close + 1));
  return true;
}

std::optional<Turn> open_logged_turn(std::string_view line) {
  constexpr std::string_view kLeftToRight = "\u200E";  // with which WhatsApp marks its own notices
  if (line.starts_with(kLeftToRight)) line.remove_prefix(kLeftToRight.size());
  Turn turn;
  const bool is_bracketed = take_bracketed_time(line, turn);
  if (!is_bracketed) turn.start = take_bare_time(line);
  if (turn.start.empty()) return std::nullopt;
  const bool has_dash = take_dash(line);
  if (!is_bracketed) turn.end = take_bare_time(line);
  if (!turn.end.empty()) take_dash(line);

  const size_t tab = line.find('\t');
  auto said = split_speaker(line.substr(0, tab));
  if (!said && tab != std::string_view::npos) said = Turn{.speaker = std::string(trim(line.substr(0, tab)))};
  if (!said) {
    // "8:30 was when I woke" goes on from the line above.
    if (!is_bracketed && !has_dash && std::ranges::count(turn.start, ':') == 1 && starts_in_lower_case(line))
      return std::nullopt;
    // DiscordChatExporter's text has the name here, and the message below.
    const bool is_name = is_bracketed && dated_time(turn.start) && looks_like_name(line) && !line.ends_with('.');
    (is_name ? turn.speaker : turn.text) = line;
    return turn;
  }
  if (!said->text.starts_with(kLeftToRight)) turn.speaker = said->speaker;
  turn.text = said->text;
  if (tab != std::string_view::npos) turn.go_on(trim(line.substr(tab)));

  return turn;
}

}  // namespace miva
