#include "models/inputs/line_tokens.h"

#include <algorithm>

#include "base/text.h"

namespace miva {

LineTokens tokenize_line(const SeatedLine& line, const Tokenizer& tokenizer, TextVersion version) {
  LineTokens tokens{.seat = line.seat};
  for (const Segment& segment : line.segments) {
    if (segment.seat) {
      tokens.ids.push_back(seat_token(*segment.seat));
      continue;
    }
    // The space before a name belongs to the name, as it does to any word.
    const std::string_view text = std::string_view(segment.text).substr(0, segment.text.find_last_not_of(' ') + 1);
    const bool follows_name = &segment != &line.segments.front() && version != TextVersion::kAscii;
    std::ranges::copy(follows_name ? tokenizer.encode_after_word(text) : tokenizer.encode(trim(text)),
                      std::back_inserter(tokens.ids));
  }
  return tokens;
}

}  // namespace miva
