#pragma once

#include <vector>

#include "models/layers.h"
#include "models/spec.h"

namespace miva {

struct Outputs {
  at::Tensor veracity;      // [lines, classes], log-probabilities
  at::Tensor strategies;    // [lines, strategies], logits
  at::Tensor teams;         // [lines, teams], logits of the speaker's team, for the auxiliary loss
  at::Tensor lie_terms;     // [lines, terms], which add up to the log-odds that a claim is a lie
  at::Tensor phrase_terms;  // [phrases], which add up to each line's first term
  at::Tensor tags;          // see `Reading`
  at::Tensor fused;         // [lines, width], before the history; this and the next are undefined in a linear model
  at::Tensor history;       // [lines, width], as the heads get it
};

// The lie head's linear weights are multiplied by this. AdamW moves every weight at about the same speed, so it acts
// as a higher learning rate, with which they get as far as their ridge penalty allows within one run.
constexpr double kLinearRateScale = 8;

// And those of words by this, for a bag of length 5. A longer one needs smaller weights, so the penalty holds it back
// less.
constexpr double kWordsScale = 5 * kLinearRateScale;

// The term that reads the line's vector could memorise the games, so all but a deep head let it learn only slowly.
constexpr double kShallowRateScale = 0.1;

// Log-probabilities of the classes, from the logits of P(checkable claim) and P(lie | claim), which are separate
// questions. Each is [lines, 1], and the first is undefined where there is no neutral class.
at::Tensor veracity_of(const at::Tensor& claim, const at::Tensor& lie);

// Veracity, the strategies and the speaker's team. docs/architecture.md explains the lie head.
class Heads : public Module {
 public:
  explicit Heads(const ModelSpec& spec);

  // lines: [lines, width]; modality_terms: each [lines, 1]. The lie head's own terms come before and after those.
  Outputs forward(const at::Tensor& lines, const Phrases& phrases, const std::vector<at::Tensor>& modality_terms) const;

  const at::Tensor& word_weights() const { return lie_words_; }

 private:
  bool has_neutral_;
  bool deep_lie_;
  at::Tensor lie_words_;  // [kPhraseBins]
  std::shared_ptr<LayerNorm> norm_;
  std::shared_ptr<Linear> claim_;
  std::shared_ptr<Linear> lie_;
  std::shared_ptr<Linear> strategies_;
  std::shared_ptr<Linear> teams_;
};

}  // namespace miva
