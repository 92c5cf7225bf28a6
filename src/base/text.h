#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miva {

std::string_view trim(std::string_view text);  // of ASCII and no-break spaces
std::string lower(std::string_view text);      // ASCII only, so byte offsets carry over
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// "Call for Action" and " call-for-action" both give "call_for_action".
std::string snake_case(std::string_view text);

// The runs of letters, in lower case: "mafiaTest_2" gives mafia and test.
std::vector<std::string> name_words(std::string_view name);

// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b);
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

// "a, b or c"
std::string one_of(const std::vector<std::string>& words);

// The text in quotes for a message: cut if it is long, with control characters escaped.
std::string quote(std::string_view text);

// With control characters other than line breaks written as JSON's \u001b is, so that a user's text cannot steer a
// terminal.
std::string printable(std::string_view text);

std::string escape_markup(std::string_view text);  // for HTML and SVG, in text and in attributes

std::optional<double> parse_number(std::string_view text);  // finite numbers only
std::optional<int> parse_whole(std::string_view text);      // "8.0" too, as pandas and R write one
std::string base64(std::string_view bytes);
std::string from_base64(std::string_view text);
std::string percent_encode(std::string_view path);  // keeps '/'
std::string percent_decode(std::string_view text);

// FNV-1a. It tells data apart; it is no defence against forgery.
uint64_t fingerprint(std::string_view bytes, uint64_t so_far = 0xcbf29ce484222325);

}  // namespace miva
