#include "models/tokenizers/tokenizer.h"

#include <algorithm>

#include "base/unicode.h"
#include "models/tokenizers/json_tokenizer.h"
#include "models/tokenizers/sentencepiece.h"

namespace miva {

std::vector<int> Tokenizer::encode_after_word(std::string_view text) const {
  // The text is encoded behind this word, whose tokens are then taken off again.
  constexpr std::string_view kWord = "a";
  const std::string joined = std::string(kWord).append(text);
  if (!may_break_word(joined, kWord.size())) return encode(text);
  const std::vector<int> word = encode(kWord);
  const std::vector<int> ids = encode(joined);
  const auto [word_end, text_start] = std::ranges::mismatch(word, ids);
  if (word_end != word.end()) return encode(text);  // a token spans the two
  return {text_start, ids.end()};
}

std::shared_ptr<const Tokenizer> read_tokenizer(TokenizerKind kind, std::string bytes, const std::string& place) {
  if (kind == TokenizerKind::kJson) return read_json_tokenizer(std::move(bytes), place);
  return read_sentencepiece(kind, std::move(bytes), place);
}

const char* tokenizer_file(TokenizerKind kind) {
  return kind == TokenizerKind::kJson ? "tokenizer.json" : "tokenizer.model";
}

}  // namespace miva
