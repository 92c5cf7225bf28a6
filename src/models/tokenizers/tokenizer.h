#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miva {

enum class TokenizerKind : unsigned char {
  kSentencePiece,      // T5: the ids are SentencePiece's own, and a text ends in </s>
  kXlmRSentencePiece,  // they are one higher, after <s>, <pad>, </s> and <unk>; a text lies between <s> and </s>
  kJson,               // the tokenizer.json of Hugging Face's tokenizers
};

// It may be used from several threads at once.
class Tokenizer {
 public:
  Tokenizer(TokenizerKind kind, std::string bytes) : kind_(kind), bytes_(std::move(bytes)) {}
  virtual ~Tokenizer() = default;

  virtual std::vector<int> encode(std::string_view text) const = 0;  // without the ids that open and close a text
  // For a text that follows a word, such as the ", what" of "Ingrid, what". On its own it may gain a space in front.
  std::vector<int> encode_after_word(std::string_view text) const;
  virtual size_t count_unknown_letters(std::string_view text) const = 0;

  virtual std::optional<int> opening() const = 0;
  virtual int closing() const = 0;
  virtual int size() const = 0;  // every id is below this

  TokenizerKind kind() const { return kind_; }
  const std::string& bytes() const { return bytes_; }  // of its file

 private:
  TokenizerKind kind_;
  std::string bytes_;
};

// `place` names the file of these bytes in errors.
std::shared_ptr<const Tokenizer> read_tokenizer(TokenizerKind kind, std::string bytes, const std::string& place);

const char* tokenizer_file(TokenizerKind kind);  // its name in a model's folder

}  // namespace miva
