#include "data/formats/record.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "data/labels.h"
#include "data/limits.h"

namespace miva {
namespace {

std::vector<std::string> names(const Json& record, const std::string& key, const std::string& place) {
  std::vector<std::string> result;
  for (const Json& name : member_or(record, key, Json::array(), place)) {
    if (!name.is_string() && !name.is_null()) refuse("{}: \"{}\" must be a list of names in quotes", place, key);
    result.emplace_back(name.is_null() ? "" : trim(name.get_ref<const std::string&>()));
  }
  return result;
}

std::optional<int> vote(const Json& json) {
  const auto number = parse_number(json.is_string() ? json.get<std::string>() : json.dump());
  if (!number || std::abs(*number) > 1e6) return std::nullopt;
  return static_cast<int>(*number);
}

// Any part may be null or absent, and the Seer's target may be under action_type.
void read_targets(const Json& actions, Secrets& secrets) {
  for (const auto& [role, action] : actions.items()) {
    for (const char* key : {"target", "targets", "action_type"}) {
      if (!action.contains(key) || (key == std::string_view("action_type") && lower(role) != "seer")) continue;
      for (const Json& name : action[key]) {
        if (name.is_string() && !is_missing(name.get<std::string>()))
          secrets.targets[role].push_back(name.get<std::string>());
      }
    }
  }
}

}  // namespace

void read_record(const Json& record, const std::string& place, Game& game) {
  if (!record.is_object()) refuse("{}: expected a game record, in braces", place);
  Roster& roster = game.table.roster;
  roster.players = names(record, "playerNames", place);
  roster.aliases = member_or<decltype(roster.aliases)>(record, "aliases", {}, place);
  for (const auto& [player, aliases] : roster.aliases) {
    if (std::ranges::find(roster.players, player) == roster.players.end()) {
      refuse("{}: \"aliases\" names {}; expected {}", place, quote(player), one_of(roster.players));
    }
  }
  roster.deck = names(record, "deck", place);
  if (!roster.deck.empty() && roster.deck.size() < roster.players.size()) {
    refuse("{}: \"deck\" has {} cards for {} players; list them all, the centre's too", place, roster.deck.size(),
           roster.players.size());
  }
  check_roster(roster, place);
  game.secrets.dealt = names(record, "startRoles", place);
  game.secrets.held = names(record, "endRoles", place);
  game.secrets.votes.clear();
  game.secrets.targets.clear();
  read_targets(member_or(record, "nightActions", Json::object(), place), game.secrets);
  for (const Json& json : member_or(record, "votingOutcome", Json::array(), place)) {
    game.secrets.votes.push_back(vote(json));
  }
}

Json record_json(const Game& game) {
  Json votes = Json::array();
  for (const auto& target : game.secrets.votes) votes.push_back(target ? Json(*target) : Json("NA"));
  Json record = {{"playerNames", game.table.roster.players},
                 {"votingOutcome", votes},
                 {"startRoles", game.secrets.dealt},
                 {"endRoles", game.secrets.held}};
  if (!game.table.roster.aliases.empty()) record["aliases"] = game.table.roster.aliases;
  if (!game.table.roster.deck.empty()) record["deck"] = game.table.roster.deck;
  for (const auto& [role, targets] : game.secrets.targets) record["nightActions"][role]["targets"] = targets;
  return record;
}

}  // namespace miva
