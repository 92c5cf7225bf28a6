#include "data/formats/srt.h"

#include <algorithm>

#include "data/formats/cues.h"

namespace miva {
namespace {

std::string plain_srt(std::string_view text) {
  if (text.starts_with("{\\")) text.remove_prefix(text.find('}') + 1);  // a position, such as {\an8}
  return without_tags(text);
}

}  // namespace

bool is_srt(const TextFile& file) {
  constexpr size_t kTop = 1000;  // bytes
  return std::ranges::any_of(text_lines(std::string_view(file.text).substr(0, kTop)),
                             [](const TextLine& line) { return parse_timing(line.text).has_value(); });
}

Sheet read_srt(const TextFile& file) { return cue_sheet(file, parse_cues(file, {}), plain_srt); }

}  // namespace miva
