#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

// Load a model, feed it lines, and read verdicts. Link with miva::miva, from find_package(miva).
// Bad input throws std::invalid_argument, and any other failure std::runtime_error.
namespace miva::api {

struct Line {
  std::string speaker;
  std::string text;
  std::string timestamp;                  // "MM:SS" or "H:MM:SS", if it is known
  std::map<std::string, double> numbers;  // numeric state, by the names that the model was trained with
  std::vector<float> face;                // as `miva extract` makes them, if the speaker was seen
  std::vector<float> body;
  std::map<std::string, std::vector<float>> modalities;  // your own, by the names that the model was trained with
};

// Something that the whole table saw, and that is not talk. Only `kind` is needed.
struct Event {
  std::string kind;  // one that the model was trained with, such as "vote"
  std::string speaker;
  std::vector<std::string> targets;
  std::string outcome;
};

// Empty from a model that judges only players.
struct Verdict {
  std::string veracity;                         // a class, by the thresholds that were tuned on dev
  std::map<std::string, double> probabilities;  // of each class, calibrated on dev
  std::vector<std::string> strategies;          // those that the line uses
  std::string reasoning;
};

// Copies share the weights, and any number of threads may use them at once.
class Model {
 public:
  // `path` is a run folder or an export, and `device` is "cpu", "auto", "cuda" or "cuda:N". On a CPU,
  // `precision` may be "int8".
  explicit Model(const std::filesystem::path& path, const std::string& device = "cpu",
                 const std::string& precision = "float32");

  std::vector<std::string> classes() const;  // the truth, the lie, and perhaps a neutral class
  std::vector<std::string> strategies() const;

 private:
  friend class Game;
  struct State;
  std::shared_ptr<const State> state_;
};

// One game in progress, for one thread at a time. It keeps its model alive.
class Game {
 public:
  // Without `players`, a name is known from its owner's first line.
  explicit Game(const Model& model, const std::vector<std::string>& players = {});
  Game(Game&& other) noexcept;
  Game& operator=(Game&& other) noexcept;
  ~Game();

  // A line costs the same however many came before it. One that is refused leaves the game as it was.
  Verdict add(const Line& line);
  Verdict judge(const Line& line) const;  // what `add` would give, with the game left as it is
  void add_event(const Event& event);

  // For each player, the probability of each team, as things stand.
  std::map<std::string, std::map<std::string, double>> players() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace miva::api
