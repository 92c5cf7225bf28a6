#include "data/lineage.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "data/seating.h"

namespace miva {

Lineage as_inherited(const Lineage& lineage) {
  Lineage inherited;
  std::set<std::tuple<std::string, std::string, bool, std::set<std::string>>> kept;
  for (SeenGame game : lineage) {
    game.inherited = true;
    if (kept.emplace(game.print.id, game.print.content, game.trained, game.spared).second)
      inherited.push_back(std::move(game));
  }
  return inherited;
}

Lineage only_inherited(const Lineage& lineage) {
  Lineage inherited;
  std::ranges::copy_if(lineage, std::back_inserter(inherited), &SeenGame::inherited);
  return inherited;
}

std::string speaker_hash(const Line& line, const Roster& roster) {
  return fmt::format("{:016x}", fingerprint(person_of(line, roster)));
}

Json lineage_json(const Lineage& lineage) {
  Json games = Json::array();
  for (const SeenGame& game : lineage) {
    Json json = print_json(game.print);
    json.update({{"trained", game.trained}, {"inherited", game.inherited}});
    if (!game.spared.empty()) json["spared"] = game.spared;
    games.push_back(std::move(json));
  }
  return games;
}

Lineage read_lineage(const Json& json, const std::string& place) {
  Lineage lineage;
  for (const Json& game : json) {
    lineage.push_back({read_print(game, place), member_as<bool>(game, "trained", place),
                       member_as<bool>(game, "inherited", place),
                       member_or<std::set<std::string>>(game, "spared", {}, place)});
  }
  return lineage;
}

}  // namespace miva
