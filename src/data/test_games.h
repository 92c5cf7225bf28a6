#pragma once

#include <array>
#include <string_view>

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

}  // namespace miva
