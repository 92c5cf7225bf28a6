#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "data/game.h"

namespace miva {

// What tells a game from others under any name, with other labels, or with some lines added or cut. It holds none of
// the talk. Models store these, so the hashing must not change.
struct GamePrint {
  std::string id;
  std::string content;  // of its whole transcript with the labels; empty if nothing but the id is known
  // A passage is a run of four different lines. These are their hashes in rising order: all, or the smallest.
  std::vector<uint32_t> passages;
  size_t passage_count = 0;

  bool operator==(const GamePrint&) const = default;
};

GamePrint print_of(const Game& game);
nlohmann::ordered_json print_json(const GamePrint& print);  // keeps only the smallest of a long game's passages
GamePrint read_print(const nlohmann::ordered_json& json, const std::string& place);

// A line's letters and digits in lower case, which survive most ways of saving it.
std::string bare_text(std::string_view text);

class CopyFinder {
 public:
  explicit CopyFinder(std::vector<const GamePrint*> known);

  // The places in `known` of the games that `game` is, holds most of, or is mostly a part of.
  std::vector<size_t> find(const GamePrint& game) const;

 private:
  std::vector<const GamePrint*> known_;
  std::multimap<std::string, size_t> by_content_;
  std::multimap<std::string, size_t> by_id_;           // those of which nothing else is known
  std::vector<std::pair<uint32_t, uint32_t>> owners_;  // a passage and a game that has it, sorted
  size_t most_owners_ = 0;
};

}  // namespace miva
