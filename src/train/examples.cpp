#include "train/examples.h"

#include <ATen/ATen.h>

#include <mutex>
#include <numeric>

#include "base/progress.h"
#include "base/random.h"
#include "base/text.h"
#include "models/side_by_side.h"
#include "train/tag_noise.h"

namespace miva {
namespace {

// As far back as a stack of windows reaches.
size_t history_reach(const ModelSpec& spec) {
  return spec.history.name == kNoHistory ? 0
                                         : static_cast<size_t>(spec.options.history_layers) * (spec.options.window - 1);
}

}  // namespace

Examples::Examples(const Config& config, const Splits& splits, const Model& model, Stage stage)
    : model_(&model),
      options_(config.train),
      seed_(config.seed),
      stage_(stage),
      lead_(stage == Stage::kJudging ? history_reach(model.spec) : 0) {
  std::vector<std::vector<Reading>> readings(splits.train.size(),
                                             std::vector<Reading>(options_.unpunctuated > 0 ? 2 : 1));
  if (stage == Stage::kJudging) {
    Progress progress("reading");
    double done = 0;
    std::mutex mutex;
    for_each_game(model, readings.size(), [&](size_t game) {
      for (size_t version = 0; version < readings[game].size(); ++version)
        readings[game][version] = WholeGame(splits.train[game], model, /*as_recognised=*/version > 0).read();
      const std::scoped_lock lock(mutex);
      progress.update(++done / static_cast<double>(readings.size()));
    });
    if (model.spec.claims == ClaimSource::kTagger) add_tag_noise(readings, splits, model, seed_);
  }
  games_.resize(readings.size());
  for_each_game(model, games_.size(),
                [&](size_t game) { games_[game] = make_example(splits.train[game], std::move(readings[game])); });
}

Examples::Example Examples::make_example(const Game& game, std::vector<Reading> readings) const {
  const ModelSpec& spec = model_->spec;
  Example example{.targets = line_targets(game, spec.schema)};
  if (stage_ == Stage::kWhole && spec.claims == ClaimSource::kTagger)
    example.targets.tags = game_tag_targets(game, spec);
  for (Reading& reading : readings) {
    WholeGame whole(game, *model_, /*as_recognised=*/!example.versions.empty());
    whole.keep_ledger(reading);
    reading.tags.reset();
    example.versions.emplace_back(whole.lines(), std::move(reading));
  }
  return example;
}

std::vector<size_t> Examples::game_lengths() const {
  std::vector<size_t> lines;
  lines.reserve(games_.size());
  for (const Example& game : games_) lines.push_back(game.versions.front().lines.tokens.size());
  return lines;
}

Inputs Examples::inputs(const Batch& batch, uint64_t step, bool one_row) const {
  // What has been read already has its seats in it.
  const bool shuffles_seats = stage_ == Stage::kWhole && !model_->line_vectors;
  std::vector<Passage> passages;
  std::vector<Reading> readings;

  for (const Excerpt& excerpt : batch) {
    const auto happens = [&](const std::string& what, double chance) {
      return Random{seed_, step, excerpt.game, excerpt.begin, fingerprint(what)}.chance(chance);
    };
    const Version& version = games_[excerpt.game].versions.at(happens("no punctuation", options_.unpunctuated) ? 1 : 0);
    Passage passage{
        .game = &version.lines, .begin = start_of(excerpt), .end = excerpt.end, .seat_order = std::vector<int>(kSeats)};
    std::iota(passage.seat_order.begin(), passage.seat_order.end(), 0);
    if (shuffles_seats) Random{seed_, step, excerpt.game, excerpt.begin}.shuffle(passage.seat_order);
    for (const Modality& modality : model_->spec.modalities) {
      if (modality.optional && happens(modality.name, options_.modality_dropout))
        passage.left_out.insert(modality.name);
    }
    readings.push_back(version.reading.slice(passage.begin, passage.end));
    passages.push_back(std::move(passage));
  }
  const Reading read = Reading::join(readings);
  return {stage_ == Stage::kWhole ? make_text_inputs(passages, *model_, one_row)
                                  : TextInputs{.seats = read.seats, .vectors = read.vectors},
          make_judge_inputs(passages, model_->spec)};
}

Targets Examples::targets(const Batch& batch) const {
  Targets targets;
  for (const auto part : Targets::kParts) {
    std::vector<at::Tensor> pieces;
    for (const Excerpt& excerpt : batch) {
      const at::Tensor& whole = games_[excerpt.game].targets.*part;
      if (!whole.defined()) continue;
      pieces.push_back(
          whole.slice(0, static_cast<int64_t>(start_of(excerpt)), static_cast<int64_t>(excerpt.end)).clone());
      pieces.back().slice(0, 0, static_cast<int64_t>(excerpt.begin - start_of(excerpt))).fill_(kNoTarget);
    }
    if (!pieces.empty()) targets.*part = at::cat(pieces);
  }
  return targets;
}

}  // namespace miva
