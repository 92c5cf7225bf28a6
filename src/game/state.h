#pragma once

#include <vector>

#include "data/schema.h"
#include "data/seating.h"

namespace miva {

// Who has claimed which role so far, and who has spoken when. It turns each new line into numbers for the model.
class GameState {
 public:
  explicit GameState(const Schema& schema) : schema_(&schema), claimants_(schema.roles.size()) {}

  static int width(const Schema& schema);
  std::vector<float> add(const SeatedLine& line);  // [width]

 private:
  struct Player {
    std::vector<int> roles;  // each once, the latest claim last
    int lines = 0;

    bool claims(int role) const;
  };

  bool is_contested(int role, const Player& player) const;
  void record(const std::vector<int>& roles, Player& player);

  const Schema* schema_;
  std::vector<Player> players_;  // by seat
  std::vector<int> claimants_;   // by role
  int players_heard_ = 0;
  int players_with_claims_ = 0;
  int lines_ = 0;
  int last_speaker_ = -1;
  std::vector<int> last_mentions_;
};

}  // namespace miva
