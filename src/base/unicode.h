#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace miva {

// What miva asks of ICU about a text. Texts are UTF-8, and places in them count bytes.

std::string composed(std::string_view text);    // NFC; a byte that is not UTF-8 becomes U+FFFD
std::string decomposed(std::string_view text);  // NFD
std::string folded(std::string_view text);      // alike for "ZOË" and "Zoë", however the accent is stored
std::string without_accents(std::string_view text);
std::string without_punctuation(std::string_view text);  // but for apostrophes; a space stays where it parted words

size_t next_character(std::string_view text, size_t at);
size_t count_letters(std::string_view text);
bool starts_in_upper_case(std::string_view text);
bool starts_in_lower_case(std::string_view text);  // neither holds for a script without case

// Whether a word may begin or end at `at`. Where a script joins its words, as Chinese does, that is anywhere.
bool may_break_word(std::string_view text, size_t at);

// Words and numbers, as parts of `text`. "don't" is one word, and Chinese is cut by ICU's dictionary.
std::vector<std::string_view> unicode_words(std::string_view text);
std::vector<std::string_view> graphemes(std::string_view text);  // what a reader takes for single characters

}  // namespace miva
