#include "data/formats/whisperx.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "data/formats/json_rows.h"
#include "data/formats/turns.h"

namespace miva {
namespace {

// "[SPEAKER_00]: Hello." Each line is a segment, so one without a speaker is not a part of the line above.
Turn segment_turn(const TextLine& line) {
  const size_t end = line.text.find("]:");
  const std::string_view name = line.text.substr(1, end - 1);
  if (!line.text.starts_with('[') || end == std::string_view::npos ||
      name.find_first_of("[]:") != std::string_view::npos)
    return {.number = line.number, .text = std::string(line.text)};
  return {line.number, std::string(trim(name)), std::string(trim(line.text.substr(end + 2)))};
}

}  // namespace

bool is_whisperx_json(const TextFile& file) {
  return trim(file.text).starts_with('{') && file.text.find("\"segments\"") != std::string::npos;
}

Sheet read_whisperx_json(const TextFile& file) {
  const Json json = parse_json(file.text, file.name);
  std::vector<Turn> turns;
  for (const Json& segment : member(json, "segments", file.name)) {
    const auto number = static_cast<int>(turns.size()) + 1;
    const std::string text = cell_text(member(segment, "text", fmt::format("{}, segment {}", file.name, number)));
    const auto cell = [&](const char* key) { return cell_text(segment.value(key, Json())); };
    turns.push_back({number, cell("speaker"), text, cell("start"), cell("end")});
  }
  return turn_sheet(file, turns, "segment");
}

bool is_whisperx_text(const TextFile& file) {
  const std::vector<TextLine> lines = text_lines(file.text);
  const auto named =
      std::ranges::count_if(lines, [](const TextLine& line) { return !segment_turn(line).speaker.empty(); });
  return 2 * named > std::ssize(lines) || (named > 0 && file.text.find("[SPEAKER_") != std::string::npos);
}

Sheet read_whisperx_text(const TextFile& file) {
  std::vector<Turn> turns;
  std::ranges::transform(text_lines(file.text), std::back_inserter(turns), segment_turn);
  return turn_sheet(file, turns);
}

}  // namespace miva
