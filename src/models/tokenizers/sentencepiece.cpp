#include "models/tokenizers/sentencepiece.h"

#include <sentencepiece_processor.h>
#include <sentencepiece_trainer.h>

#include "base/error.h"
#include "base/unicode.h"

namespace miva {
namespace {

constexpr int kXlmROpening = 0;
constexpr int kXlmRClosing = 2;
constexpr int kXlmRUnknown = 3;

class Sentences : public sentencepiece::SentenceIterator {
 public:
  explicit Sentences(const std::vector<std::string>& texts) : next_(texts.begin()), end_(texts.end()) {}

  bool done() const override { return next_ == end_; }
  void Next() override { ++next_; }
  const std::string& value() const override { return *next_; }
  sentencepiece::util::Status status() const override { return {}; }

 private:
  std::vector<std::string>::const_iterator next_;
  std::vector<std::string>::const_iterator end_;
};

class SentencePieceTokenizer : public Tokenizer {
 public:
  SentencePieceTokenizer(TokenizerKind kind, std::string model, const std::string& place)
      : Tokenizer(kind, std::move(model)), is_xlm_r_(kind == TokenizerKind::kXlmRSentencePiece) {
    if (!processor_.LoadFromSerializedProto(bytes()).ok() || processor_.eos_id() < 0)
      refuse("{} is not a SentencePiece model; it may be cut short or a Git LFS pointer, so get it again", place);
  }

  std::vector<int> encode(std::string_view text) const override {
    std::vector<int> ids;
    if (const auto status = processor_.Encode(text, &ids); !status.ok()) fail("cannot tokenize: {}", status.ToString());
    if (is_xlm_r_) {
      for (int& id : ids) id = id == processor_.unk_id() ? kXlmRUnknown : id + 1;
    }
    return ids;
  }

  size_t count_unknown_letters(std::string_view text) const override {
    size_t letters = 0;
    for (const std::string& piece : processor_.EncodeAsPieces(text)) {
      if (processor_.IsUnknown(processor_.PieceToId(piece))) letters += count_letters(piece);
    }
    return letters;
  }

  std::optional<int> opening() const override { return is_xlm_r_ ? std::optional(kXlmROpening) : std::nullopt; }
  int closing() const override { return is_xlm_r_ ? kXlmRClosing : processor_.eos_id(); }
  int size() const override { return processor_.GetPieceSize() + (is_xlm_r_ ? 1 : 0); }

 private:
  bool is_xlm_r_;
  sentencepiece::SentencePieceProcessor processor_;
};

}  // namespace

std::shared_ptr<const Tokenizer> read_sentencepiece(TokenizerKind kind, std::string bytes, const std::string& place) {
  return std::make_shared<SentencePieceTokenizer>(kind, std::move(bytes), place);
}

std::shared_ptr<const Tokenizer> train_sentencepiece(const std::vector<std::string>& texts, int pieces) {
  // One thread, because the order in which threads add up their counts changes the vocabulary.
  const std::unordered_map<std::string, std::string> options = {{"vocab_size", std::to_string(pieces)},
                                                                {"hard_vocab_limit", "false"},
                                                                {"pad_id", "0"},
                                                                {"eos_id", "1"},
                                                                {"unk_id", "2"},
                                                                {"bos_id", "-1"},
                                                                {"num_threads", "1"},
                                                                {"minloglevel", "2"}};
  Sentences sentences(texts);
  std::string model;
  if (const auto status = sentencepiece::SentencePieceTrainer::Train(options, &sentences, &model); !status.ok()) {
    refuse("cannot learn {} pieces from the training games; raise encoder.vocabulary or add games ({})", pieces,
           status.ToString());
  }
  return read_sentencepiece(TokenizerKind::kSentencePiece, std::move(model), "the new vocabulary");
}

}  // namespace miva
