#pragma once

#include <vector>

#include "data/schema.h"
#include "data/seating.h"
#include "game/claims.h"

namespace miva {

// Who has claimed which role so far, and who has spoken when. It turns each new line into numbers for the model.
class GameState {
 public:
  explicit GameState(const Schema& schema)
      : schema_(&schema), claimants_(schema.roles.size()), holders_(schema.roles.size()) {}

  static int width(const Schema& schema);
  std::vector<float> add(const SeatedLine& line);  // [width]

 private:
  struct Player {
    std::vector<int> roles;     // that they have claimed, each once, the one that stands last
    std::vector<int> ascribed;  // by others
    int claimed_at = 0;         // the line of their first claim
    int lines = 0;
  };

  void record(int speaker, const std::vector<Claim>& claims);
  void describe_story(int speaker, std::vector<float>& features) const;

  const Schema* schema_;
  std::vector<Player> players_;              // by seat
  std::vector<std::vector<int>> claimants_;  // by role: all who ever claimed it, in order
  std::vector<int> holders_;                 // by role: how many stand by it now
  int lines_ = 0;
  Exchange exchange_{.speaker = -1};
  std::vector<int> last_mentions_;
};

}  // namespace miva
