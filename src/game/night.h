#pragma once

#include <optional>
#include <string>
#include <vector>

namespace miva {

// The cards of One Night Ultimate Werewolf, in the order of `werewolf_schema().roles`.
enum class Card : unsigned char {
  kWerewolf,
  kMinion,
  kTanner,
  kVillager,
  kSeer,
  kRobber,
  kTroublemaker,
  kDrunk,
  kInsomniac,
  kMason,
  kHunter,
  kDoppelganger,
  kRevealer,
};

const std::string& card_name(Card card);
bool is_village(Card card);

constexpr int kCentreCards = 3;

// The places whose cards a player looks at or moves. The players' places come first, then the centre's.
struct Action {
  int first = 0;
  int second = 0;  // the Troublemaker's other player
};

struct Night {
  std::vector<Card> dealt;  // by place
  std::vector<Card> held;
  std::vector<Action> actions;            // by player
  std::vector<std::optional<Card>> seen;  // by player: the card that the Seer, Robber or Insomniac saw
};

// Plays the Seer, Robber, Troublemaker, Drunk and Insomniac, in that order. There is one action for each player.
Night play_night(const std::vector<Card>& dealt, const std::vector<Action>& actions);

}  // namespace miva
