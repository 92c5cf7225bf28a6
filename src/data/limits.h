#pragma once

#include <set>
#include <string>

#include "data/game.h"

namespace miva {

// Far above any real game. Past them, the cause is nearly always a stray quote or a column in the wrong place.
constexpr size_t kLongestLine = 20000;  // bytes
constexpr size_t kLongestName = 200;
constexpr size_t kMostLines = 200000;
constexpr size_t kMostPlayers = 500;

// Lets one game's lines in while it is within the limits. A line that is refused does not count.
class GameLimits {
 public:
  void admit(const Line& line, const std::string& place);

 private:
  size_t lines_ = 0;
  std::set<std::string> speakers_;
};

void check_roster(const Roster& roster, const std::string& place);

}  // namespace miva
