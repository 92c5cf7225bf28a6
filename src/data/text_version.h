#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace miva {

// How a model's text is folded, cut into words, searched for names and tokenized. Words are hashed to the bins that
// index its weights, so a model keeps the version that it was trained with, and any change here needs a new one.
enum class TextVersion : unsigned char {
  kAscii = 1,  // only A to Z have case, names count only whole, and the text after a name is tokenized on its own
  kUnicode = 2,
};

std::string fold_case(std::string_view text, TextVersion version = TextVersion::kUnicode);

// The words of `text`, as parts of it. The "'s" that a name has left behind is one.
std::vector<std::string_view> find_words(std::string_view text, TextVersion version);

// Whether the bytes from `begin` to `end` are no part of a longer word.
bool stands_alone(std::string_view text, size_t begin, size_t end, TextVersion version);

}  // namespace miva
