#pragma once

#include <string>
#include <vector>

#include "eval/tables.h"

namespace miva {

// Systems on the same games.
struct SplitResults {
  std::string name;  // "dev", "cross-validation", "test", "Ego4D" or "YouTube"
  std::vector<System> systems;
  std::string corpus;  // whose published figures stand beside them, if any
  std::string caveat;
};

struct Comparison {
  Schema schema;
  bool simulated = false;
  bool is_benchmark = false;
  std::vector<SplitResults> splits;
};

// The systems that give one answer to every line.
std::vector<System> constant_systems(const std::vector<Game>& games, const Schema& schema);

std::string comparison_text(const Comparison& comparison);    // Markdown
std::string comparison_digest(const Comparison& comparison);  // one table, with a row for each tuned system
Json comparison_json(const Comparison& comparison);

}  // namespace miva
