#include "models/encoders/tokenizer.h"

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

}  // namespace

Tokenizer::Tokenizer(std::string model, IdLayout layout, const std::string& place)
    : model_(std::move(model)), layout_(layout), processor_(std::make_shared<sentencepiece::SentencePieceProcessor>()) {
  if (!processor_->LoadFromSerializedProto(model_).ok() || processor_->eos_id() < 0) {
    refuse("{} is not a SentencePiece model; it may be cut short or a Git LFS pointer, so get it again", place);
  }
}

Tokenizer Tokenizer::train(const std::vector<std::string>& texts, int pieces) {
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
  return {std::move(model), IdLayout::kPlain, "the new vocabulary"};
}

std::vector<int> Tokenizer::encode(std::string_view text) const {
  std::vector<int> ids;
  if (const auto status = processor_->Encode(text, &ids); !status.ok()) fail("cannot tokenize: {}", status.ToString());
  if (layout_ == IdLayout::kXlmR) {
    for (int& id : ids) id = id == processor_->unk_id() ? kXlmRUnknown : id + 1;
  }
  return ids;
}

std::vector<int> Tokenizer::encode_after_word(std::string_view text) const {
  // No piece joins a letter to a sign or to another script, so this one's tokens can be taken off again.
  constexpr std::string_view kWord = "a";
  const std::string joined = std::string(kWord).append(text);
  if (!may_break_word(joined, kWord.size())) return encode(text);
  std::vector<int> ids = encode(joined);
  ids.erase(ids.begin(), ids.begin() + std::min(std::ssize(ids), std::ssize(encode(kWord))));
  return ids;
}

size_t Tokenizer::count_unknown_letters(std::string_view text) const {
  size_t letters = 0;
  for (const std::string& piece : processor_->EncodeAsPieces(text)) {
    if (processor_->IsUnknown(processor_->PieceToId(piece))) letters += count_letters(piece);
  }
  return letters;
}

std::optional<int> Tokenizer::opening() const {
  return layout_ == IdLayout::kXlmR ? std::optional(kXlmROpening) : std::nullopt;
}

int Tokenizer::closing() const { return layout_ == IdLayout::kXlmR ? kXlmRClosing : processor_->eos_id(); }

int Tokenizer::size() const { return processor_->GetPieceSize() + (layout_ == IdLayout::kXlmR ? 1 : 0); }

}  // namespace miva
