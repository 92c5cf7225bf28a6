#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "base/files.h"
#include "base/progress.h"
#include "data/limits.h"
#include "data/verdict.h"
#include "game/oracle.h"
#include "models/device.h"
#include "models/inputs/legibility.h"
#include "models/inputs/state_tracker.h"
#include "models/spec.h"

namespace miva {

struct Model;

struct Loading {
  Device device;
  Precision precision = Precision::kFloat32;
  bool cache_vectors = false;  // for runs that share a frozen encoder: see `LineVectors`
};

// A trained model, for code that has no need of LibTorch's headers. Copies share the weights.
class Predictor {
 public:
  explicit Predictor(const fs::path& run, const Loading& options = {});
  explicit Predictor(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

  const ModelSpec& spec() const;
  std::vector<Verdict> predict(const Table& table) const;  // refuses an oracle model

  // Any other is given only the games' tables.
  GameVerdicts judge(const Game& game) const;
  std::vector<GameVerdicts> judge(const std::vector<Game>& games, Progress* progress = nullptr) const;

  std::vector<Verdict> predict(const Game& game) const;
  std::vector<Verdict> predict(const std::vector<Game>& games) const;

  const Model& model() const { return *model_; }  // which cannot be saved or exported, if it came from a file

 private:
  friend class LiveGame;
  std::shared_ptr<const Model> model_;
};

// A game in progress. A line costs the same however many came before it.
class LiveGame {
 public:
  LiveGame(const Predictor& predictor, const Roster& roster, std::shared_ptr<const Oracle> oracle = nullptr);
  ~LiveGame();
  LiveGame(const LiveGame& other);  // which goes its own way from here
  LiveGame& operator=(const LiveGame&) = delete;

  // `before_line` may add the events that come before each line, and ask about the players.
  std::vector<Verdict> add(std::span<const Line> lines, const std::function<void()>& before_line = {});
  void add(const Event& event) { tracker_.add(event, seating_); }
  std::vector<PlayerVerdict> players() const;  // as things stand; none from a model that does not judge players

  // For a line that no reader has checked, with its numeric state by name. If it is refused, the game is as it was.
  Verdict add_unchecked(Line line, const std::map<std::string, double>& numbers, const std::string& place);
  void add_unchecked(Event event, const std::string& place);

 private:
  struct Recent;

  std::vector<Verdict> add_together(std::span<const Line> lines, const std::function<void()>& before_line);

  std::shared_ptr<const Model> model_;
  Seating seating_;
  StateTracker tracker_;
  GameLimits limits_;
  Legibility legibility_;
  std::unique_ptr<Recent> recent_;
};

void refuse_unless_live(const ModelSpec& spec);  // only a public model can follow a game in progress

void refuse_unless_judges_players(const ModelSpec& spec);
void refuse_unless_judges_lines(const ModelSpec& spec);

}  // namespace miva
