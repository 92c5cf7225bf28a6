#include "models/inputs/line_tokens.h"

#include <algorithm>

#include "base/text.h"

namespace miva {

std::vector<int> LineTokenizer::hints(const SeatedLine& line) {
  std::vector<Sentence> sentences = split_sentences(line, spec_->schema);
  const Referents referents = referents_.add(line, sentences);
  const Claims& claims = by_rules_.add(line, std::move(sentences), "", std::nullopt).claims;
  std::vector<int> set;
  for (int score = 0; const float target : tag_targets(claims, referents, spec_->schema)) {
    if (target > 0) set.push_back(score);
    ++score;
  }
  return set;
}

LineTokens LineTokenizer::add(const SeatedLine& line) {
  LineTokens tokens = tokenize_line(line, *tokenizer_, spec_->schema.text_version);
  if (spec_->claims == ClaimSource::kTagger) tokens.hints = hints(line);
  return tokens;
}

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
