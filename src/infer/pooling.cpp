#include "infer/pooling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace miva {
namespace {

// Of another copy of the game, which has those of other players.
void add_labels(const Game& from, Game& to) {
  for (size_t at = 0; at < from.labels.size(); ++at) {
    if (from.labels[at] != Label()) to.labels[at] = from.labels[at];
  }
  for (size_t player = 0; player < from.secrets.dealt.size(); ++player) {
    if (!from.secrets.dealt[player].empty()) to.secrets.dealt[player] = from.secrets.dealt[player];
  }
}

}  // namespace

RunAnswers pool_folds(const std::map<int, RunAnswers>& folds, int of, bool by_player) {
  struct HeldOut {
    const Game* game;
    const Submission* submission;
    ptrdiff_t start;
  };
  std::vector<HeldOut> all;
  std::vector<int> numbers;
  for (const auto& [number, fold] : folds) {
    numbers.push_back(number);
    for (ptrdiff_t start = 0; const Game& game : fold.eval_set.games)
      all.push_back({&game, &fold.submission, std::exchange(start, start + std::ssize(game.labels))});
  }
  std::ranges::stable_sort(all, {}, [](const HeldOut& held_out) { return held_out.game->id; });

  RunAnswers pooled = folds.begin()->second;
  pooled.eval_set.name =
      std::ssize(folds) == of ? "cross-validation" : fmt::format("fold {} of {}", fmt::join(numbers, " and "), of);
  pooled.eval_set.is_pooled = true;
  pooled.eval_set.games.clear();
  pooled.submission.seeds = pooled.submission.argmax = {{}};
  pooled.submission.without.clear();
  for (const auto& [number, fold] : folds) {
    for (const auto& [modality, seeds] : fold.submission.without) pooled.submission.without[modality] = {{}};
    for (const Findings& findings : fold.submission.findings)
      pooled.submission.findings.at(0).insert(findings.begin(), findings.end());
  }
  if (by_player) pooled.submission.findings.clear();  // no one run has judged a whole table
  std::vector<Game>& games = pooled.eval_set.games;
  for (const HeldOut& held_out : all) {
    const Game& game = *held_out.game;
    const bool is_new = !by_player || games.empty() || games.back().id != game.id;
    if (is_new) games.push_back(game);
    add_labels(game, games.back());
    const auto add = [&](const Seeds& from, Seeds& to) {
      std::vector<Prediction>& lines = to.front();
      if (is_new) lines.resize(lines.size() + game.labels.size());
      for (size_t at = 0; at < game.labels.size(); ++at) {
        if (is_new || game.labels[at] != Label())
          lines[lines.size() - game.labels.size() + at] = from.front()[held_out.start + at];
      }
    };
    const Submission& own = *held_out.submission;
    add(own.seeds, pooled.submission.seeds);
    add(own.argmax, pooled.submission.argmax);
    // A fold whose games lack a modality has answered without it already.
    for (auto& [modality, seeds] : pooled.submission.without)
      add(own.without.contains(modality) ? own.without.at(modality) : own.seeds, seeds);
  }
  return pooled;
}

}  // namespace miva
