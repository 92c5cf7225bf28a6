#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "data/game.h"

namespace miva {

struct HashSample {
  std::vector<uint32_t> hashes;  // in rising order: all of them, or the smallest
  size_t count = 0;              // of all
};

// What tells a game from others under any name, with other labels, or with some lines added or cut. It holds none of
// the talk. Models store these, so the hashing must not change.
struct GamePrint {
  std::string id;
  std::string content;    // of its whole transcript with the labels; empty if nothing but the id is known
  HashSample passages;    // runs of four different lines
  HashSample long_lines;  // which still match when the rows are shuffled or thinned out
};

GamePrint print_of(const Game& game);
nlohmann::ordered_json print_json(const GamePrint& print);  // keeps only the smallest of a long game's hashes
GamePrint read_print(const nlohmann::ordered_json& json, const std::string& place);

// A line's letters and digits in lower case, which survive most ways of saving it.
std::string bare_text(std::string_view text);

class CopyFinder {
 public:
  explicit CopyFinder(std::vector<const GamePrint*> known);

  // The places in `known` of the games that `game` is, holds most of, or is mostly a part of.
  std::vector<size_t> find(const GamePrint& game) const;

 private:
  using Owners = std::vector<std::pair<uint32_t, uint32_t>>;  // a hash and a game that has it, sorted

  // For each game, how many of these hashes it has. One that more than `most_owners` have does not count.
  static std::map<size_t, size_t> count_shared(const Owners& owners, const HashSample& sample, size_t most_owners);

  std::vector<const GamePrint*> known_;
  std::multimap<std::string, size_t> by_content_;
  std::multimap<std::string, size_t> by_id_;  // those of which nothing else is known
  Owners passage_owners_;
  Owners line_owners_;
  size_t different_games_ = 0;
  bool is_stock_talk_ = false;  // passages often recur from game to game
};

}  // namespace miva
