#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <array>
#include <cctype>
#include <span>

#include "base/text.h"
#include "models/tokenizers/steps.h"

namespace miva {
namespace {

bool is_bert_punctuation(UChar32 code) {
  return code < 0x80 ? std::ispunct(code) != 0 : (bert_category(code) & U_GC_P_MASK) != 0;
}

// Cuts at white space, and makes a word of each character that `stands_alone`.
void split_words(std::string_view text, bool (*stands_alone)(UChar32), std::vector<std::string>& words) {
  bool is_in_word = false;
  for (const auto& [code, bytes] : characters_of(text)) {
    if (is_white_space(code)) {
      is_in_word = false;
      continue;
    }
    if (!is_in_word || stands_alone(code)) words.emplace_back();
    words.back() += bytes;
    is_in_word = !stands_alone(code);
  }
}

// SentencePiece's way: a space becomes a mark, and starts a word.
PreTokenizer metaspace(const TokenizerJson& json, const std::string& place) {
  const std::string scheme = json.value("prepend_scheme", json.value("add_prefix_space", true) ? "always" : "never");
  if (scheme == "first" || !json.value("split", true))
    refuse_tokenizer(place, "a Metaspace that is not T5's or XLM-R's");
  const std::string mark = json.at("replacement");
  return [mark, prepends = scheme == "always"](std::string_view text, std::vector<std::string>& words) {
    std::string marked = replace_all(text, " ", mark);
    if (prepends && !marked.starts_with(mark)) marked.insert(0, mark);
    for (size_t start = 0, end = 0; start < marked.size(); start = end) {
      end = std::min(marked.find(mark, start + 1), marked.size());
      words.push_back(marked.substr(start, end - start));
    }
  };
}

enum class CharacterClass : unsigned char { kSpace, kLetter, kNumber, kOther };

CharacterClass class_of(const Character& character) {
  if (is_white_space(character.code)) return CharacterClass::kSpace;
  const uint32_t category = U_GET_GC_MASK(character.code);
  if ((category & U_GC_L_MASK) != 0) return CharacterClass::kLetter;
  return (category & U_GC_N_MASK) != 0 ? CharacterClass::kNumber : CharacterClass::kOther;
}

// How many characters GPT-2's pattern takes from the start of `rest`, whose bytes are `text`. A word is an English
// contraction, or a run of one class with the space before it, or the white space that is left.
size_t gpt2_word_length(std::span<const Character> rest, std::string_view text) {
  for (const std::string_view contraction : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
    if (text.starts_with(contraction)) return contraction.size();
  }
  const bool takes_space = rest[0].code == ' ' && rest.size() > 1 && class_of(rest[1]) != CharacterClass::kSpace;
  size_t end = takes_space ? 1 : 0;
  const CharacterClass run = class_of(rest[end]);
  while (end < rest.size() && class_of(rest[end]) == run) ++end;
  const bool leaves_one_for_next_word = run == CharacterClass::kSpace && end > 1 && end < rest.size();
  return leaves_one_for_next_word ? end - 1 : end;
}

// A byte-level vocabulary spells each byte as a printable character: itself where it is one, and else one from U+0100.
std::array<std::string, 256> byte_spellings() {
  constexpr UChar32 kSoftHyphen = 0xAD;
  std::array<std::string, 256> spellings;
  UChar32 stand_in = 0x100;
  for (UChar32 byte = 0; byte < std::ssize(spellings); ++byte) {
    const bool is_printable = (byte >= '!' && byte <= '~') || (byte >= 0xA1 && byte != kSoftHyphen);
    icu::UnicodeString(is_printable ? byte : stand_in++).toUTF8String(spellings.at(byte));
  }
  return spellings;
}

PreTokenizer byte_level(const TokenizerJson& json, const std::string& place) {
  if (!json.value("use_regex", true)) refuse_tokenizer(place, "a ByteLevel without its pattern");
  const bool prepends = json.value("add_prefix_space", true);
  return [prepends, spellings = byte_spellings()](std::string_view given, std::vector<std::string>& words) {
    const std::string whole = (prepends && !given.starts_with(' ') ? " " : "") + std::string(given);
    const std::vector<Character> characters = characters_of(whole);
    std::string_view text = whole;
    for (std::span rest(characters); !rest.empty();) {
      const size_t length = gpt2_word_length(rest, text);
      std::string& word = words.emplace_back();
      for (const Character& character : rest.first(length)) {
        for (const unsigned char byte : character.bytes) word += spellings.at(byte);
        text.remove_prefix(character.bytes.size());
      }
      rest = rest.subspan(length);
    }
  };
}

PreTokenizer each_in_turn(std::vector<PreTokenizer> steps) {
  return [steps = std::move(steps)](std::string_view text, std::vector<std::string>& words) {
    std::vector<std::string> parts = {std::string(text)};
    for (const PreTokenizer& step : steps) {
      for (const std::string& part : std::exchange(parts, {})) step(part, parts);
    }
    words.insert(words.end(), parts.begin(), parts.end());
  };
}

}  // namespace

PreTokenizer read_pre_tokenizer(const TokenizerJson& json, const std::string& place) {
  if (json.is_null()) return each_in_turn({});
  const std::string type = json.at("type");
  if (type == "Sequence") {
    std::vector<PreTokenizer> steps;
    for (const TokenizerJson& step : json.at("pretokenizers")) steps.push_back(read_pre_tokenizer(step, place));
    return each_in_turn(std::move(steps));
  }
  if (type == "BertPreTokenizer")
    return [](std::string_view text, auto& words) { split_words(text, is_bert_punctuation, words); };
  if (type == "WhitespaceSplit")
    return [](std::string_view text, auto& words) { split_words(text, [](UChar32) { return false; }, words); };
  if (type == "Metaspace") return metaspace(json, place);
  if (type == "ByteLevel") return byte_level(json, place);
  refuse_tokenizer(place, "the pre-tokenizer " + quote(type));
}

}  // namespace miva
