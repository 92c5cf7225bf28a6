#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace miva {

// How an encoder numbers SentencePiece's pieces.
enum class IdLayout : unsigned char {
  kPlain,  // T5: as they are, and a text ends in </s>
  kXlmR,   // one higher, after <s>, <pad>, </s> and <unk>; a text lies between <s> and </s>
};

class Tokenizer {
 public:
  // `model` holds the bytes of a SentencePiece model file, and `place` names it in errors.
  Tokenizer(std::string model, IdLayout layout, const std::string& place);

  // Learns up to `pieces` pieces, in the plain layout.
  static Tokenizer train(const std::vector<std::string>& texts, int pieces);

  std::vector<int> encode(std::string_view text) const;  // without the ids that open and close a text
  // For a text that follows a word, such as the ", what" of "Ingrid, what". On its own it would gain a space in front.
  std::vector<int> encode_after_word(std::string_view text) const;
  size_t count_unknown_letters(std::string_view text) const;
  std::optional<int> opening() const;
  int closing() const;

  int size() const;  // every id is below this
  const std::string& model() const { return model_; }

 private:
  std::string model_;
  IdLayout layout_;
  std::shared_ptr<sentencepiece::SentencePieceProcessor> processor_;
};

}  // namespace miva
