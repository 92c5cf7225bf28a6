#pragma once

#include "models/layers.h"
#include "models/spec.h"

namespace miva {

// Finds a line's claims in the encoder's tokens; game/tags.h says what its scores mean.
//
// "Yeah." is a claim only after the right question. So it has one transformer layer of its own, in which each token
// attends to the last few lines, each as one vector, marked with its distance and with how its speaker relates to this
// line's. Those vectors are its memory, so no line is encoded again. It is also told what the rules make of the line.
class Tagger : public Module {
 public:
  explicit Tagger(const ModelSpec& spec);

  at::Tensor empty_memory() const { return empty_; }

  // tokens: [rows * tokens, encoder width]; memory: [kTaggerWindow - 1, 2 * width]. Gives [lines, scores].
  at::Tensor forward(const at::Tensor& tokens, const TextInputs& inputs, at::Tensor& memory, const Pass& pass) const;

 private:
  at::Tensor attend(const at::Tensor& tokens, const TextInputs& inputs, at::Tensor& memory) const;

  int width_;
  int heads_;
  at::Tensor empty_;
  at::Tensor start_;      // [scores]
  at::Tensor distances_;  // [kTaggerWindow, 2 * width]
  at::Tensor trust_;      // [scores], in the rules
  std::shared_ptr<LayerNorm> token_norm_;
  std::shared_ptr<Linear> embed_;
  std::shared_ptr<Linear> hints_;
  std::shared_ptr<Linear> query_;
  std::shared_ptr<Linear> key_value_;
  std::shared_ptr<Linear> relations_;
  std::shared_ptr<Linear> attended_;
  std::shared_ptr<LayerNorm> feed_norm_;
  std::shared_ptr<Linear> up_;
  std::shared_ptr<Linear> down_;
  std::shared_ptr<LayerNorm> norm_;
  std::shared_ptr<Linear> by_line_;
  std::shared_ptr<Linear> by_token_;
};

}  // namespace miva
