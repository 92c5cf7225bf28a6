#include "models/tokenizers/steps.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <array>

#include "base/error.h"

namespace miva {

void refuse_tokenizer(const std::string& place, const std::string& feature) {
  refuse("{} uses {}, which miva cannot follow; choose another model", place, feature);
}

bool is_switched_on(const TokenizerJson& json, const char* key) {
  const TokenizerJson value = json.value(key, TokenizerJson());
  return !value.is_null() && value != false && value != 0 && value != TokenizerJson("");
}

int id_of(const TokenizerJson& json) {
  constexpr unsigned kLargestId = 1 << 30;  // which no encoder embeds
  return static_cast<int>(std::min(json.get<unsigned>(), kLargestId));
}

std::vector<Character> characters_of(std::string_view text) {
  std::vector<Character> characters;
  characters.reserve(text.size());
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    UChar32 code = 0;
    U8_NEXT_OR_FFFD(bytes, at, text.size(), code);  // NOLINT: ICU's own macro
    characters.push_back({code, text.substr(start, at - start)});
  }
  return characters;
}

bool is_white_space(UChar32 code) { return u_isUWhiteSpace(code) != 0; }

uint32_t bert_category(UChar32 code) {
  constexpr uint8_t kUnicodeVersion = 8;
  std::array<uint8_t, U_MAX_VERSION_LENGTH> age{};
  u_charAge(code, age.data());
  return age[0] > kUnicodeVersion ? 0 : U_GET_GC_MASK(code);
}

}  // namespace miva
