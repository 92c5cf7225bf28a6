#pragma once

#include "infer/predictor.h"

namespace miva {

// A verdict in the model's own words, by the thresholds and calibration from dev.
struct NamedVerdict {
  std::string veracity;
  std::vector<std::pair<std::string, double>> probabilities;  // of each class
  std::vector<std::string> strategies;                        // those that the line uses
  std::string reasoning;
};

NamedVerdict name_verdict(const Verdict& verdict, const Thresholds& thresholds, const Schema& schema);

using NamedPlayerVerdict =
    std::pair<std::string, std::vector<std::pair<std::string, double>>>;  // a player, and each team
std::vector<NamedPlayerVerdict> name_players(const LiveGame& game,
                                             const ModelSpec& spec);  // refuses a model that has none

// A live game as the C++ and Python APIs offer it: nothing that it is given has been checked.
class Conversation {
 public:
  Conversation(const Predictor& predictor, const Roster& roster);

  // The verdict is empty from a model that judges only players.
  NamedVerdict add(const Line& line, const std::map<std::string, double>& numbers);
  // The verdict that `add` would give, with the game left as it is.
  NamedVerdict judge(const Line& line, const std::map<std::string, double>& numbers) const {
    return Conversation(*this).add(line, numbers);
  }
  void add(const Event& event);
  std::vector<NamedPlayerVerdict> players() const;

 private:
  const ModelSpec* spec_;  // which `live_` keeps alive
  LiveGame live_;
  size_t lines_ = 0;
};

}  // namespace miva
