#include "data/text_version.h"

#include <cctype>

#include "base/text.h"
#include "base/unicode.h"

namespace miva {
namespace {

bool in_ascii_word(std::string_view text, size_t at) {
  if (at >= text.size()) return false;
  while (at > 0 && (text[at] & 0xC0) == 0x80) --at;
  const auto lead = static_cast<unsigned char>(text[at]);
  if (lead < 0x80) return std::isalnum(lead) != 0;
  // These lead bytes start the blocks of Latin-1 signs, general punctuation, full-width forms and emoji.
  return lead != 0xC2 && lead != 0xE2 && lead != 0xEF && lead != 0xF0;
}

std::vector<std::string_view> ascii_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t start = at;
    while (in_ascii_word(text, at) || (text.substr(at).starts_with('\'') && in_ascii_word(text, at + 1))) ++at;
    if (at > start) words.push_back(text.substr(start, at - start));
  }
  return words;
}

}  // namespace

std::string fold_case(std::string_view text, TextVersion version) {
  return version == TextVersion::kAscii ? lower(text) : folded(text);
}

std::vector<std::string_view> find_words(std::string_view text, TextVersion version) {
  if (version == TextVersion::kAscii) return ascii_words(text);
  std::vector<std::string_view> words;
  for (std::string_view word : unicode_words(text)) {
    if (text.starts_with('\'') && word.data() == text.data() + 1) word = text.substr(0, word.size() + 1);
    // ICU takes "seer.i" for one word, but in a chat that is two sentences.
    for (const std::string_view part : count_letters(word) > 0 ? split(word, ".:") : std::vector{word}) {
      if (!part.empty()) words.push_back(part);
    }
  }
  return words;
}

bool stands_alone(std::string_view text, size_t begin, size_t end, TextVersion version) {
  if (version == TextVersion::kAscii)
    return (begin == 0 || !in_ascii_word(text, begin - 1)) && !in_ascii_word(text, end);
  if (!may_break_word(text, begin) || !may_break_word(text, end)) return false;
  if (next_character(text, begin) < end) return true;
  // One Chinese character is a part of many words, so there the dictionary decides.
  for (const std::string_view word : unicode_words(text)) {
    if (word.data() == text.data() + begin) return word.size() == end - begin || text[end] == '\'';
  }
  return false;
}

}  // namespace miva
