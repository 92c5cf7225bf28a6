#include "infer/predictor.h"

#include <c10/core/GradMode.h>

#include <algorithm>

#include "models/inputs.h"
#include "models/model.h"

namespace miva {
namespace {

std::vector<double> row(const at::Tensor& matrix, int64_t index) {
  const float* start = matrix.const_data_ptr<float>() + (index * matrix.size(1));
  return {start, start + matrix.size(1)};
}

}  // namespace

Predictor::Predictor(const fs::path& run) : model_(load_model(run)) {}

const ModelSpec& Predictor::spec() const { return model_->spec; }

std::vector<Verdict> Predictor::predict(const Table& table) const {
  return LiveGame(*this, table.roster).add(table.lines);
}

std::vector<Verdict> Predictor::predict(const std::vector<Game>& games) const {
  std::vector<Verdict> verdicts;
  for (const Game& game : games) std::ranges::move(predict(game.table), std::back_inserter(verdicts));
  return verdicts;
}

struct LiveGame::Memory {
  at::Tensor keys_values;
};

LiveGame::LiveGame(const Predictor& predictor, const Roster& roster)
    : model_(predictor.model_),
      listener_(roster, model_->spec.schema, model_->tokenizer),
      memory_(std::make_unique<Memory>(model_->network.empty_memory())) {}

LiveGame::~LiveGame() = default;

std::vector<Verdict> LiveGame::add(std::span<const Line> lines) {
  constexpr size_t kLinesAtOnce = 128;  // so that memory does not grow with the game
  const c10::NoGradGuard no_gradients;
  std::vector<Verdict> verdicts;
  while (!lines.empty()) {
    const int64_t forgotten = std::max<int64_t>(0, std::ssize(recent_) - model_->spec.options.window);
    recent_.erase(recent_.begin(), recent_.begin() + forgotten);
    const size_t begin = recent_.size();
    const size_t count = std::min(lines.size(), kLinesAtOnce);
    for (const Line& line : lines.first(count)) recent_.push_back(listener_.hear(line));
    lines = lines.subspan(count);

    const Passage passage{.game = recent_, .begin = begin, .end = recent_.size(), .continues = true};
    const Inputs inputs = make_inputs({&passage, 1}, model_->spec, model_->tokenizer);
    const Outputs outputs = model_->network.step(inputs, memory_->keys_values);
    const at::Tensor veracity = outputs.veracity.exp().contiguous();
    const at::Tensor strategies = outputs.strategies.sigmoid().contiguous();
    for (int64_t i = 0; i < veracity.size(0); ++i) verdicts.push_back({row(veracity, i), row(strategies, i)});
  }
  return verdicts;
}

}  // namespace miva
