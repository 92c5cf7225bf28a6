#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "base/text.h"
#include "base/unicode.h"
#include "models/tokenizers/steps.h"

namespace miva {
namespace {

bool is_ideograph(UChar32 code) {
  constexpr std::array<std::pair<UChar32, UChar32>, 8> kBlocks = {{{0x3400, 0x4DBF},
                                                                   {0x4E00, 0x9FFF},
                                                                   {0xF900, 0xFAFF},
                                                                   {0x20000, 0x2A6DF},
                                                                   {0x2A700, 0x2B73F},
                                                                   {0x2B740, 0x2B81F},
                                                                   {0x2B920, 0x2CEAF},
                                                                   {0x2F800, 0x2FA1F}}};
  return std::ranges::any_of(kBlocks, [&](const auto& block) { return code >= block.first && code <= block.second; });
}

std::string without_controls(const std::string& text) {
  constexpr UChar32 kReplacementCharacter = 0xFFFD;
  std::string clean;
  for (const auto& [code, bytes] : characters_of(text)) {
    const bool is_control = (bert_category(code) & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK)) != 0;
    const bool is_layout = code == '\t' || code == '\n' || code == '\r';
    if (code == kReplacementCharacter || (is_control && !is_layout)) continue;
    clean += is_white_space(code) ? " " : bytes;
  }
  return clean;
}

std::string with_ideographs_apart(const std::string& text) {
  std::string spaced;
  for (const auto& [code, bytes] : characters_of(text)) {
    const char* const space = is_ideograph(code) ? " " : "";
    spaced.append(space).append(bytes).append(space);
  }
  return spaced;
}

std::string without_marks(const std::string& text) {
  const std::string apart = decomposed(text);
  std::string bare;
  for (const auto& [code, bytes] : characters_of(apart)) {
    if ((bert_category(code) & U_GC_MN_MASK) == 0) bare += bytes;
  }
  return bare;
}

// One character at a time, so a final sigma gets no form of its own.
std::string in_lower_case(const std::string& text) {
  std::string lowered;
  for (const Character& character : characters_of(text))
    icu::UnicodeString(character.code).toLower(icu::Locale::getRoot()).toUTF8String(lowered);
  return lowered;
}

std::string with_single_spaces(const std::string& text) {
  std::string single;
  std::ranges::unique_copy(text, std::back_inserter(single), [](char a, char b) { return a == ' ' && b == ' '; });
  return single;
}

Normalizer in_turn(std::vector<Normalizer> steps) {
  return [steps = std::move(steps)](const std::string& text) {
    std::string result = text;
    for (const Normalizer& step : steps) result = step(result);
    return result;
  };
}

Normalizer bert_normalizer(const TokenizerJson& json) {
  const bool lowers = json.at("lowercase");
  const TokenizerJson strips = json.value("strip_accents", TokenizerJson());
  std::vector<Normalizer> steps;
  if (json.at("clean_text")) steps.emplace_back(without_controls);
  if (json.at("handle_chinese_chars")) steps.emplace_back(with_ideographs_apart);
  if (strips.is_null() ? lowers : strips.get<bool>()) steps.emplace_back(without_marks);
  if (lowers) steps.emplace_back(in_lower_case);
  return in_turn(std::move(steps));
}

// SentencePiece's table of replacements: the size of a trie, that trie as a double array, and the texts that it points
// to, each ending in a zero.
class CharacterMap {
 public:
  CharacterMap(std::string_view bytes, const std::string& place) {
    uint32_t size = 0;
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&size), sizeof size));
    if (size < sizeof size || size > bytes.size()) refuse_tokenizer(place, "a damaged precompiled_charsmap");
    trie_.resize(size / sizeof(uint32_t));
    std::memcpy(trie_.data(), bytes.data(), trie_.size() * sizeof(uint32_t));
    texts_ = bytes.substr(size);
  }

  // As in Hugging Face's library, a short grapheme is looked up whole, and any other character by character.
  std::string operator()(const std::string& text) const {
    constexpr size_t kLongestWhole = 5;  // bytes
    std::string result;
    for (const std::string_view grapheme : graphemes(text)) {
      if (const auto whole = grapheme.size() <= kLongestWhole ? find(grapheme) : std::nullopt) {
        result += *whole;
        continue;
      }
      for (const auto& [code, bytes] : characters_of(grapheme)) result += find(bytes).value_or(bytes);
    }
    return result;
  }

 private:
  // The fields of a unit of the double array, as Darts-clone packs them.
  static uint32_t offset_of(uint32_t unit) { return (unit >> 10) << ((unit & (1U << 9)) >> 6); }
  static uint32_t label_of(uint32_t unit) { return unit & ((1U << 31) | 0xFFU); }
  static uint32_t value_of(uint32_t unit) { return unit & ~(1U << 31); }
  static bool ends_key(uint32_t unit) { return (unit & (1U << 8)) != 0; }

  // The replacement for the shortest key that `text` starts with.
  std::optional<std::string_view> find(std::string_view text) const {
    size_t node = offset_of(trie_[0]);
    for (const unsigned char byte : text) {
      node ^= byte;
      if (byte == 0 || node >= trie_.size() || label_of(trie_[node]) != byte) break;
      const uint32_t unit = trie_[node];
      node ^= offset_of(unit);
      if (!ends_key(unit) || node >= trie_.size()) continue;
      return texts_.c_str() + std::min<size_t>(value_of(trie_[node]), texts_.size());
    }
    return std::nullopt;
  }

  std::vector<uint32_t> trie_;
  std::string texts_;
};

}  // namespace

Normalizer read_normalizer(const TokenizerJson& json, const std::string& place) {
  if (json.is_null()) return in_turn({});
  const std::string type = json.at("type");
  if (type == "Sequence") {
    std::vector<Normalizer> steps;
    for (const TokenizerJson& step : json.at("normalizers")) steps.push_back(read_normalizer(step, place));
    return in_turn(std::move(steps));
  }
  if (type == "BertNormalizer") return bert_normalizer(json);
  if (type == "Lowercase") return in_lower_case;
  if (type == "NFC") return composed;
  if (type == "NFD") return decomposed;
  if (type == "Precompiled")
    return CharacterMap(from_base64(json.at("precompiled_charsmap").get<std::string>()), place);
  if (type == "Replace" && json.at("pattern").value("Regex", "") == " {2,}" && json.at("content") == " ")
    return with_single_spaces;
  refuse_tokenizer(place, "the normalizer " + quote(type));
}

}  // namespace miva
