#include "game/night.h"

#include "data/schema.h"

namespace miva {

const std::string& card_name(Card card) { return werewolf_schema().roles.at(static_cast<size_t>(card)).name; }

bool is_village(Card card) { return werewolf_schema().roles.at(static_cast<size_t>(card)).team == 0; }

Night play_night(const std::vector<Card>& dealt, const std::vector<Action>& actions) {
  Night night{.dealt = dealt, .held = dealt, .actions = actions};
  night.seen.resize(actions.size());
  std::vector<Card>& held = night.held;
  for (const Card awake : {Card::kSeer, Card::kRobber, Card::kTroublemaker, Card::kDrunk, Card::kInsomniac}) {
    for (size_t player = 0; player < actions.size(); ++player) {
      if (dealt[player] != awake) continue;
      const auto [first, second] = actions[player];
      if (awake == Card::kRobber || awake == Card::kDrunk) std::swap(held[player], held.at(first));
      if (awake == Card::kTroublemaker) std::swap(held.at(first), held.at(second));
      if (awake == Card::kSeer) night.seen[player] = held.at(first);
      if (awake == Card::kRobber || awake == Card::kInsomniac) night.seen[player] = held[player];
    }
  }
  return night;
}

}  // namespace miva
