#pragma once

#include <unicode/umachine.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

// The steps of a tokenizer.json, in the order in which a text goes through them. Each `read_` takes its part of the
// file, and throws a TokenizerJson::exception if that is damaged.
namespace miva {

using TokenizerJson = nlohmann::json;  // not the ordered kind, which reads a vocabulary in quadratic time

using Normalizer = std::function<std::string(const std::string& text)>;
Normalizer read_normalizer(const TokenizerJson& json, const std::string& place);

using PreTokenizer = std::function<void(std::string_view text, std::vector<std::string>& words)>;
PreTokenizer read_pre_tokenizer(const TokenizerJson& json, const std::string& place);

struct Encoded {
  std::vector<int> ids;
  size_t unknown_letters = 0;
};

struct SubwordModel {
  std::function<void(const std::string& word, Encoded& into)> encode;
  int size = 0;  // every id is below this
};
SubwordModel read_wordpiece(const TokenizerJson& json);
SubwordModel read_bpe(const TokenizerJson& json, const std::string& place);
SubwordModel read_unigram(const TokenizerJson& json, const std::string& place);

// What the steps share.

[[noreturn]] void refuse_tokenizer(const std::string& place, const std::string& feature);
bool is_switched_on(const TokenizerJson& json, const char* key);  // it is there, and not null, false, 0 or ""
int id_of(const TokenizerJson& json);

struct Character {
  UChar32 code;
  std::string_view bytes;
};
std::vector<Character> characters_of(std::string_view text);
bool is_white_space(UChar32 code);

// As a mask of ICU's. BERT's steps in Hugging Face's library know the categories of Unicode 8, and none of later
// characters.
uint32_t bert_category(UChar32 code);

}  // namespace miva
