#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "data/game.h"
#include "data/schema.h"

// Labels for players.
namespace miva {

// By the game's Team column, or else its Role column, or else the card that its record says the player was dealt.
std::optional<int> team_of(const Game& game, std::string_view player, const Schema& schema);

bool labels_players(const Game& game);  // in any of those ways
bool labels_lines_or_players(std::span<const Game> games);

// How many players these games are known to have of each team.
std::vector<size_t> count_teams(std::span<const Game> games, const Schema& schema);
bool have_two_teams(std::span<const Game> games, const Schema& schema);

// Gives `schema` the teams of these games' Team and Role columns, the largest first, unless it has them already. A role
// that no team is given for is a team of its own. If the schema has no roles and `may_add_roles`, it gets those too.
void learn_teams(std::span<const Game* const> games, bool may_add_roles, Schema& schema);

}  // namespace miva
