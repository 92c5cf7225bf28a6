#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "data/features.h"

namespace miva {

// How many lines have their speaker's features, and why the others are masked.
class Coverage {
 public:
  void add(const std::string& game, const GameFeatures& features, bool cached);

  void add(const nlohmann::ordered_json& game);  // one of the "games" of another's `json`

  size_t seen() const { return total(Sighting::kSeen); }
  std::string summary() const;  // one line
  std::string table() const;    // a row for each game
  nlohmann::ordered_json json() const;

 private:
  struct Row {
    std::string game;
    bool cached = false;
    size_t lines = 0;
    std::array<size_t, kSightingNames.size()> counts{};
  };

  size_t total(Sighting sighting) const;
  size_t lines() const;

  std::vector<Row> rows_;
};

}  // namespace miva
