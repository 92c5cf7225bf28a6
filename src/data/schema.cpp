#include "data/schema.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace miva {

using Words = std::vector<std::string>;

NLOHMANN_JSON_SERIALIZE_ENUM(
    Power, {{Power::kNone, "none"}, {Power::kLooks, "looks"}, {Power::kTakes, "takes"}, {Power::kSwaps, "swaps"}})

std::optional<int> Schema::role_named(std::string_view name) const {
  const std::string word = lower(trim(name));
  const auto found = std::ranges::find_if(roles, [&](const Role& role) {
    return lower(role.name) == word || std::ranges::find(role.words, word) != role.words.end();
  });
  if (found == roles.end()) return std::nullopt;
  return static_cast<int>(found - roles.begin());
}

const Schema& werewolf_schema() {
  static const Schema schema{
      .classes = {"TRUE", "FALSE", "NEUTRAL"},
      .strategies = {"Identity Declaration", "Accusation", "Defense", "Evidence", "Interrogation", "Call for Action"},
      .teams = {"village", "werewolves", "tanner"},
      .roles = {
          {"Werewolf", 1, 2, {"werewolf", "werewolves", "wolf", "wolves"}},
          {"Minion", 1, 1, {"minion"}},
          {"Tanner", 2, 1, {"tanner"}},
          {"Villager", 0, 3, {"villager", "villagers"}},
          {"Seer", 0, 1, {"seer"}, {"looked", "saw", "peeked"}, Power::kLooks},
          {"Robber", 0, 1, {"robber"}, {"robbed", "rob", "stole", "switched with", "swapped with"}, Power::kTakes},
          {"Troublemaker",
           0,
           1,
           {"troublemaker", "trouble maker"},
           {"switched", "swapped", "switch", "swap", "troublemade", "trouble made"},
           Power::kSwaps},
          {"Drunk", 0, 1, {"drunk"}},
          {"Insomniac", 0, 1, {"insomniac"}},
          {"Mason", 0, 2, {"mason", "masons"}},
          {"Hunter", 0, 1, {"hunter"}},
          {"Doppelganger", 0, 1, {"doppelganger", "doppleganger", "doppelgänger"}, {"copied"}},
          {"Revealer", 0, 1, {"revealer"}, {"revealed"}}}};
  return schema;
}

Json schema_json(const Schema& schema) {
  Json roles = Json::array();
  for (const Role& role : schema.roles) {
    roles.push_back({{"name", role.name},
                     {"team", schema.teams.at(role.team)},
                     {"copies", role.copies},
                     {"words", role.words},
                     {"deeds", role.deeds},
                     {"power", role.power}});
  }
  return {{"classes", schema.classes}, {"strategies", schema.strategies}, {"teams", schema.teams}, {"roles", roles}};
}

Schema read_schema(const Json& json, const std::string& place) {
  Schema schema{.classes = member_as<Words>(json, "classes", place),
                .strategies = member_as<Words>(json, "strategies", place),
                .teams = member_as<Words>(json, "teams", place)};
  if (schema.classes.size() != 2 && schema.classes.size() != 3) {
    refuse("{}: \"classes\" must name the truth, the lie and perhaps a neutral class, in that order", place);
  }
  for (const Json& role : member(json, "roles", place)) {
    const auto team = std::ranges::find(schema.teams, member_as<std::string>(role, "team", place));
    if (team == schema.teams.end()) refuse("{}: a role's team must be {}", place, one_of(schema.teams));
    schema.roles.push_back({.name = member_as<std::string>(role, "name", place),
                            .team = static_cast<int>(team - schema.teams.begin()),
                            .copies = member_or(role, "copies", 1, place),
                            .words = member_or<Words>(role, "words", {}, place),
                            .deeds = member_or<Words>(role, "deeds", {}, place),
                            .power = member_or(role, "power", Power::kNone, place)});
  }
  return schema;
}

}  // namespace miva
