#pragma once

#include <array>
#include <string_view>

#include "data/game_print.h"

namespace miva {

struct TestGame {
  std::string_view corpus;
  std::string_view id;
  size_t lines;
};

// The benchmark's games. They are listed here so that training can refuse them even where their files are absent.
constexpr std::array<TestGame, 20> kTestGames{{
    {"ego4d", "0a6ef9dc-a2dc-452b-a907-d6fa2ed4cae0_Game2", 188},
    {"ego4d", "3ba069be-60fa-47fc-bd7b-f85bf649a5bd_Game1", 85},
    {"ego4d", "3ba069be-60fa-47fc-bd7b-f85bf649a5bd_Game2", 49},
    {"ego4d", "3ba069be-60fa-47fc-bd7b-f85bf649a5bd_Game3", 43},
    {"ego4d", "62c4bc58-3776-4791-ac30-4c9ca5619503_Game12", 35},
    {"ego4d", "62c4bc58-3776-4791-ac30-4c9ca5619503_Game9", 47},
    {"ego4d", "698f6bbe-4347-4a06-bd5d-3482f5e4fbbe_Game1", 256},
    {"ego4d", "698f6bbe-4347-4a06-bd5d-3482f5e4fbbe_Game3", 116},
    {"youtube", "Flashback  ONE NIGHT ULTIMATE WEREWOLF  Retro 9_Game1", 107},
    {"youtube", "Flashback  ONE NIGHT ULTIMATE WEREWOLF  Retro 9_Game2", 147},
    {"youtube", "Flashback  ONE NIGHT ULTIMATE WEREWOLF  Retro 9_Game5", 80},
    {"youtube", "ONE NIGHT ULTIMATE WEREWOLF 14  August 26th 2017_Game1", 135},
    {"youtube", "ONE NIGHT ULTIMATE WEREWOLF 14  August 26th 2017_Game2", 125},
    {"youtube", "ONE NIGHT ULTIMATE WEREWOLF 26  January 20th 2018_Game3", 126},
    {"youtube", "ONE NIGHT ULTIMATE WEREWOLF 28  February 17th 2018_Game2", 174},
    {"youtube", "ONE NIGHT ULTIMATE WEREWOLF 83  October 15th 2019_Game2", 129},
    {"youtube", "ONE NIGHT ULTIMATE WEREWOLF 83  October 15th 2019_Game3", 106},
    {"youtube", "ONE NIGHT ULTIMATE WEREWOLF 87  November 9th 2019_Game1", 134},
    {"youtube", "ONE NIGHT ULTIMATE WEREWOLF 87  November 9th 2019_Game2", 149},
    {"youtube", "ONE NIGHT ULTIMATE WEREWOLF 89  November 30th 2019_Game2", 129},
}};

// Refuses one of them by its name, and any YouTube game from the same video as one.
void refuse_test_game(const std::string& id, const std::string& place);
void refuse_test_games(const std::vector<Game>& games);  // by their talk too

// Other people's files may keep the prefix of the benchmark's file names, or its %20s.
std::string bare_id(std::string_view id);
const TestGame* find_test_game(std::string_view id);

enum class Likeness : unsigned char {
  kSame,         // every line of the test game of that name, in any order, with the benchmark's gold labels
  kOtherLines,   // more or fewer
  kOtherLabels,  // as many lines, but not those labels
};
Likeness compare_with_benchmark(const Game& game);  // of a game that has a test game's name

// A line of data/benchmark/test-games.jsonl, which the two checks above use. It holds only hashes.
nlohmann::ordered_json describe_test_game(const Game& game);
const std::vector<nlohmann::ordered_json>& test_game_descriptions();

}  // namespace miva
