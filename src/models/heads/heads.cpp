#include "models/heads/heads.h"

#include "game/words.h"

namespace miva {

Heads::Heads(const ModelSpec& spec)
    : has_neutral_(spec.schema.classes.size() > kNeutral),
      deep_lie_(spec.options.lie_head == "deep"),
      lie_words_(add_parameter("lie_words", {kPhraseBins})),
      norm_(add_module<LayerNorm>("norm", spec.options.width)),
      claim_(add_module<Linear>("claim", spec.options.width, 1)),
      lie_(add_module<Linear>("lie", spec.options.width, 1)),
      strategies_(
          add_module<Linear>("strategies", spec.options.width, static_cast<int>(spec.schema.strategies.size()))),
      teams_(add_module<Linear>("teams", spec.options.width, static_cast<int>(spec.schema.teams.size()))) {}

// [lines, 1]
at::Tensor Heads::words_term(const Phrases& phrases, const at::Tensor& lines) const {
  // The length of a line's bag of words. A longer one needs smaller weights, so the ridge penalty holds it back less.
  constexpr double kBagLength = 5;
  const at::Tensor weights = lie_words_.index_select(0, phrases.bins) * phrases.shares;
  const at::Tensor sums = zeros_as(lines.select(1, 0)).index_add(0, phrases.lines, weights);
  return sums.unsqueeze(1) * (kBagLength * kLinearRateScale);
}

// P(checkable claim) and P(lie | claim) are separate questions, of which the first is far easier.
at::Tensor Heads::veracity(const at::Tensor& lines, const at::Tensor& lie) const {
  at::Tensor given_claim = at::log_sigmoid(at::cat({-lie, lie}, 1));
  if (!has_neutral_) return given_claim;
  const at::Tensor claim = claim_->forward(lines);
  return at::cat({at::log_sigmoid(claim) + given_claim, at::log_sigmoid(-claim)}, 1);
}

Outputs Heads::forward(const at::Tensor& lines, const Phrases& phrases,
                       const std::vector<at::Tensor>& modality_terms) const {
  // The term that reads the line's vector could memorise the games, so a shallow head lets it learn only slowly.
  constexpr double kShallowRateScale = 0.1;
  const at::Tensor normal = norm_->forward(lines);
  std::vector<at::Tensor> terms = {words_term(phrases, lines)};
  terms.insert(terms.end(), modality_terms.begin(), modality_terms.end());
  terms.push_back(deep_lie_ ? lie_->forward(normal) : lie_->forward(normal.detach()) * kShallowRateScale);
  const at::Tensor lie_terms = at::cat(terms, 1);
  return {.veracity = veracity(normal, lie_terms.sum(1, /*keepdim=*/true)),
          .strategies = strategies_->forward(normal),
          .teams = teams_->forward(normal),
          .lie_terms = lie_terms};
}

}  // namespace miva
