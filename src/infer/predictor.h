#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/files.h"
#include "game/listener.h"
#include "infer/verdict.h"

namespace miva {

struct Model;

// A trained model, for code that has no need of LibTorch's headers. Copies share the weights.
class Predictor {
 public:
  explicit Predictor(const fs::path& run);
  explicit Predictor(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

  const ModelSpec& spec() const;
  std::vector<Verdict> predict(const Table& table) const;
  std::vector<Verdict> predict(const std::vector<Game>& games) const;  // one after another, from their tables alone

 private:
  friend class LiveGame;
  std::shared_ptr<const Model> model_;
};

// A game in progress. A line costs the same however many came before it.
class LiveGame {
 public:
  LiveGame(const Predictor& predictor, const Roster& roster);
  ~LiveGame();
  LiveGame(const LiveGame&) = delete;
  LiveGame& operator=(const LiveGame&) = delete;

  std::vector<Verdict> add(std::span<const Line> lines);

 private:
  struct Memory;

  std::shared_ptr<const Model> model_;
  Listener listener_;
  std::vector<HeardLine> recent_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace miva
