#include "game/one_night/simulator.h"

#include <regex>
#include <set>

#include "data/fingerprints.h"
#include "data/seating.h"
#include "data/splits.h"
#include "support/support.h"

namespace miva {
namespace {

TEST(Simulator, AGameDependsOnItsSeedAndNumberAlone) {
  const auto first_game = [](int games, int seed) {
    return games_fingerprint(std::vector{simulate_games({games, seed}).front()});
  };
  EXPECT_EQ(first_game(3, 1), first_game(9, 1));
  EXPECT_NE(simulate_games({3, 1})[0].secrets.dealt, simulate_games({3, 2})[0].secrets.dealt);
}

TEST(Simulator, LabelsARoleClaimByTheDealtCard) {
  const std::regex claim(R"(^(?:I'm|I am|I was|I started as|I was dealt) (?:just )?the (\w+)\.$)");
  std::multiset<bool> checked;
  for (const Game& game : simulate_games({.games = 60})) {
    for (size_t i = 0; i < game.labels.size(); ++i) {
      const Line& line = game.table.lines[i];
      std::smatch match;
      if (!std::regex_match(line.text, match, claim)) continue;
      const bool honest = match[1] == game.secrets.dealt.at(find_player(line.speaker, game.table.roster).value_or(99));
      EXPECT_EQ(game.labels[i].veracity, honest ? kTruth : kLie) << game.id << ": " << line.text;
      checked.insert(honest);
    }
  }
  EXPECT_GT(checked.count(true), 20);
  EXPECT_GT(checked.count(false), 20);
}

TEST(Simulator, VariesItsTalk) {
  const auto games = simulate_games({.games = 20});
  std::set<std::string> texts;
  for (const Game& game : games) {
    for (const Line& line : game.table.lines) texts.insert(line.text);
  }
  EXPECT_GT(texts.size(), count_lines(games) / 2);
}

}  // namespace
}  // namespace miva
