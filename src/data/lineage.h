#pragma once

#include <set>
#include <vector>

#include "data/game_print.h"

namespace miva {

// A game that has shaped a model.
struct SeenGame {
  GamePrint print;
  bool trained = true;     // or else it only chose the epoch and thresholds
  bool inherited = false;  // it was an ancestor that saw it, through --init or encoder.name
  // With data.split_by=player: the speakers whose labels were kept from the model, by `speaker_hash`.
  std::set<std::string> spared;
};

// All the games that a model and its ancestors have seen.
using Lineage = std::vector<SeenGame>;

Lineage as_inherited(const Lineage& lineage);    // what a model that starts from this one has seen
Lineage only_inherited(const Lineage& lineage);  // what this one had seen before it was trained

std::string speaker_hash(const Line& line, const Roster& roster);

nlohmann::ordered_json lineage_json(const Lineage& lineage);
Lineage read_lineage(const nlohmann::ordered_json& json, const std::string& place);

}  // namespace miva
