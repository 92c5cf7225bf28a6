#include "data/formats/otter.h"

#include <algorithm>

#include "base/text.h"
#include "data/formats/turns.h"
#include "data/timestamps.h"

namespace miva {
namespace {

std::optional<Turn> open_otter_turn(const TextLine& line, bool is_compact) {
  const size_t gap = line.text.find_last_of(" \t") + 1;
  const std::string_view time = line.text.substr(gap);
  const std::string_view name = trim(line.text.substr(0, gap));
  if (time.find(':') == std::string_view::npos || !clock_seconds(time) || name.find(':') != std::string_view::npos)
    return std::nullopt;
  // A sentence may end in a time too, but after only one space.
  const bool is_set_apart = name.empty() || gap > name.size() + 1 || line.text[gap - 1] == '\t';
  if (!is_set_apart && !((line.follows_blank || is_compact) && looks_like_name(name))) return std::nullopt;
  return Turn{.number = line.number, .speaker = std::string(name), .start = std::string(time)};
}

std::vector<Turn> otter_turns(std::string_view text) {
  std::vector<Turn> turns;
  bool is_compact = false;  // with one space before the time, and perhaps no blank line between turns
  for (const TextLine& line : text_lines(text)) {
    if (auto turn = open_otter_turn(line, is_compact)) {
      is_compact = line.text == turn->speaker + " " + turn->start;
      turns.push_back(std::move(*turn));
    } else if (!turns.empty() && !line.text.starts_with("Transcribed by http")) {
      turns.back().go_on(line.text);
    }
  }
  std::erase_if(turns, [](const Turn& turn) { return turn.text.empty(); });
  return turns;
}

}  // namespace

size_t count_signs_of_otter(const TextFile& file) {
  return 2 * std::ranges::count_if(otter_turns(file.text), [](const Turn& turn) { return !turn.speaker.empty(); });
}

Sheet read_otter(const TextFile& file) { return turn_sheet(file, otter_turns(file.text)); }

}  // namespace miva
