#include "base/unicode.h"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

void check_icu(UErrorCode status) {
  if (U_FAILURE(status)) fail("ICU failed with {}; its data may be missing, so install it again", u_errorName(status));
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string normalized(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(status);
  check_icu(status);
  std::string result;
  normalizer->normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(result);
  check_icu(status);
  return result;
}

// Moves `at` past the character. The end of the text gives 0.
UChar32 take_character(std::string_view text, size_t& at) {
  UChar32 character = 0;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  if (at < text.size()) U8_NEXT_OR_FFFD(bytes, at, text.size(), character);  // NOLINT: ICU's own macro
  return character;
}

UChar32 character_at(std::string_view text, size_t at) { return take_character(text, at); }

bool is_mark(UChar32 character) { return (U_GET_GC_MASK(character) & U_GC_M_MASK) != 0; }

bool is_spaced_letter(UChar32 character) {
  // Korean has spaces, but writes its particles onto a name.
  const auto joins_words = [&](UScriptCode script) { return uscript_hasScript(character, script) != 0; };
  return u_isalnum(character) != 0 &&
         std::ranges::none_of(std::array{USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_HANGUL, USCRIPT_THAI,
                                         USCRIPT_LAO, USCRIPT_KHMER, USCRIPT_MYANMAR},
                              joins_words);
}

using BreaksMaker = icu::BreakIterator* (*)(const icu::Locale&, UErrorCode&);

std::unique_ptr<icu::BreakIterator> make_breaks(BreaksMaker make) {
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::BreakIterator> breaks(make(icu::Locale::getRoot(), status));
  check_icu(status);
  return breaks;
}

// The parts of `text` between its breaks, of those that ICU gives `least_status` or more.
std::vector<std::string_view> parts_between(icu::BreakIterator& breaks, std::string_view text, int least_status) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUTextPointer view(utext_openUTF8(nullptr, text.data(), static_cast<int64_t>(text.size()), &status));
  breaks.setText(view.getAlias(), status);
  check_icu(status);
  std::vector<std::string_view> parts;
  for (int start = breaks.first(), end = 0; (end = breaks.next()) != icu::BreakIterator::DONE; start = end) {
    if (breaks.getRuleStatus() >= least_status) parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

}  // namespace

std::string composed(std::string_view text) {
  return is_ascii(text) ? std::string(text) : normalized(text, icu::Normalizer2::getNFCInstance);
}

std::string decomposed(std::string_view text) {
  return is_ascii(text) ? std::string(text) : normalized(text, icu::Normalizer2::getNFDInstance);
}

std::string folded(std::string_view text) {
  return is_ascii(text) ? lower(text) : normalized(text, icu::Normalizer2::getNFKCCasefoldInstance);
}

std::string without_accents(std::string_view text) {
  const std::string apart = decomposed(text);
  std::string bare;
  for (size_t at = 0; at < apart.size();) {
    const size_t start = at;
    if (ublock_getCode(take_character(apart, at)) != UBLOCK_COMBINING_DIACRITICAL_MARKS)
      bare.append(apart, start, at - start);
  }
  return composed(bare);
}

size_t next_character(std::string_view text, size_t at) {
  take_character(text, at);
  return at;
}

size_t count_letters(std::string_view text) {
  size_t letters = 0;
  for (size_t at = 0; at < text.size();) letters += u_isalpha(take_character(text, at)) != 0 ? 1 : 0;
  return letters;
}

bool starts_in_upper_case(std::string_view text) {
  return (U_GET_GC_MASK(character_at(text, 0)) & (U_GC_LU_MASK | U_GC_LT_MASK)) != 0;
}

bool starts_in_lower_case(std::string_view text) { return u_islower(character_at(text, 0)) != 0; }

bool may_break_word(std::string_view text, size_t at) {
  if (at == 0 || at >= text.size()) return true;
  const UChar32 next = character_at(text, at);
  if (is_mark(next)) return u_hasBinaryProperty(next, UCHAR_VARIATION_SELECTOR) != 0;
  do {
    --at;
  } while (at > 0 && (U8_IS_TRAIL(text[at]) || is_mark(character_at(text, at))));
  return !is_spaced_letter(character_at(text, at)) || !is_spaced_letter(next);
}

std::vector<std::string_view> unicode_words(std::string_view text) {
  thread_local const auto breaks = make_breaks(icu::BreakIterator::createWordInstance);
  return parts_between(*breaks, text, UBRK_WORD_NONE_LIMIT);
}

std::vector<std::string_view> graphemes(std::string_view text) {
  thread_local const auto breaks = make_breaks(icu::BreakIterator::createCharacterInstance);
  return parts_between(*breaks, text, 0);
}

std::string without_punctuation(std::string_view text) {
  const icu::UnicodeString whole = icu::UnicodeString::fromUTF8(text);
  icu::UnicodeString kept;
  for (int32_t at = 0; at < whole.length(); at = whole.moveIndex32(at, 1)) {
    const UChar32 character = whole.char32At(at);
    constexpr UChar32 kCurlyApostrophe = 0x2019;
    const bool is_apostrophe = character == '\'' || character == kCurlyApostrophe;
    const bool parts_words = character == ' ' || (u_ispunct(character) != 0 && !is_apostrophe);
    if (!parts_words) kept.append(character);
    if (parts_words && kept.endsWith(u" ", 1) == 0) kept.append(u' ');
  }
  std::string result;
  return kept.toUTF8String(result);
}

}  // namespace miva
