#include "data/limits.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "data/text_version.h"

namespace miva {
namespace {

void check_name(const std::string& name, const std::string& place) {
  if (name.size() <= kLongestName) return;
  refuse("{}: the name {} is longer than {} bytes; is text in the Speaker column?", place, quote(name), kLongestName);
}

}  // namespace

void GameLimits::admit(const Line& line, const std::string& place) {
  check_name(line.speaker, place);
  if (line.text.size() > kLongestLine) {
    refuse("{}: the line is longer than {} bytes; split it, or look for a quote that is not closed", place,
           kLongestLine);
  }
  if (lines_ == kMostLines)
    refuse("{}: the game has more than {} lines; name each line's game in a game column", place, kMostLines);
  if (speakers_.size() == kMostPlayers && !speakers_.contains(line.speaker)) {
    refuse("{}: the game has more than {} speakers; name each line's game in a game column", place, kMostPlayers);
  }
  ++lines_;
  speakers_.insert(line.speaker);
}

void check_roster(const Roster& roster, const std::string& place) {
  size_t aliases = 0;
  for (const auto& [player, names] : roster.aliases) aliases += names.size();
  if (std::max({roster.players.size(), aliases, roster.deck.size()}) > kMostPlayers) {
    refuse("{}: more than {} players, aliases or cards; list only this game's", place, kMostPlayers);
  }
  std::set<std::string> names;
  for (const std::string& player : roster.players) {
    check_name(player, place);
    if (!player.empty() && !names.insert(fold_case(player)).second)
      refuse("{}: two players are called {}; give each a name of their own", place, quote(player));
  }
}

}  // namespace miva
