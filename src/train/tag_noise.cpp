#include "train/tag_noise.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>

#include "base/progress.h"
#include "models/inputs/whole_game.h"
#include "train/loss.h"

namespace miva {
namespace {

struct TaggedLines {
  std::vector<at::Tensor> scores;
  std::vector<at::Tensor> targets;
};

double mean_tag_loss(const at::Tensor& scores, const at::Tensor& targets) {
  return tag_loss(scores, targets).item<double>() /
         targets.select(1, 0).select(1, kFilledScore).ge(0).sum().item<double>();
}

}  // namespace

void add_tag_noise(std::vector<std::vector<Reading>>& readings, const Splits& splits, const Model& model,
                   uint64_t seed) {
  constexpr size_t kMostGames = 200;  // which settle one number well enough
  constexpr double kMostDeviation = 4;
  constexpr int kHalvings = 8;
  const auto gather = [&](const std::vector<Game>& games, const auto& tags_of) {
    TaggedLines lines;
    for (size_t game = 0; game < games.size() && lines.scores.size() < kMostGames; ++game) {
      if (!have_labelled_claims({&games[game], 1})) continue;
      lines.scores.push_back(tags_of(game));
      lines.targets.push_back(game_tag_targets(games[game], model.spec));
    }
    return lines;
  };
  const TaggedLines seen = gather(splits.train, [&](size_t game) { return readings[game].front().tags; });
  const TaggedLines unseen =
      gather(splits.dev, [&](size_t game) { return WholeGame(splits.dev[game], model).read().tags; });
  if (seen.scores.empty() || unseen.scores.empty()) {
    note(
        "the judge learns from the tags as they are, since {} game has labelled claims to show how noisy they should "
        "be",
        seen.scores.empty() ? "no training" : "no dev");
    return;
  }

  const at::Generator random = at::detail::createCPUGenerator(seed);
  const at::Tensor scores = at::cat(seen.scores);
  const at::Tensor targets = at::cat(seen.targets);
  const at::Tensor noise = at::randn(scores.sizes(), random);
  const double wanted = mean_tag_loss(at::cat(unseen.scores), at::cat(unseen.targets));
  double deviation = 0;
  double step = kMostDeviation;
  for (int halving = 0; halving < kHalvings; ++halving) {
    step /= 2;
    if (mean_tag_loss(scores + (noise * (deviation + step)), targets) <= wanted) deviation += step;
  }
  note(
      "the tagger's loss is {:.3f} on the training games and {:.3f} on dev; noise of {:.2f} on its scores makes up for "
      "that",
      mean_tag_loss(scores, targets), wanted, deviation);
  for (std::vector<Reading>& versions : readings) {
    for (Reading& reading : versions)
      reading.tags = reading.tags + (at::randn(reading.tags.sizes(), random) * deviation);
  }
}

}  // namespace miva
