#include "eval/players.h"

#include <algorithm>

#include "base/csv.h"
#include "base/text.h"

namespace miva {

// A user's copy with a column of notes is theirs.
constexpr OutputKind kPlayersFile{
    "a file of verdicts on players", [](std::string_view bytes) {
      constexpr std::string_view kStart = "game_id,player,";
      const std::string_view header = trim(bytes.substr(0, bytes.find('\n')));
      return header.starts_with(kStart) &&
             std::ranges::all_of(split(header.substr(kStart.size()), ","),
                                 [](std::string_view name) { return name.starts_with("p_") || name == "track"; });
    }};

Grid players_grid(const std::vector<Game>& games, const std::vector<std::vector<PlayerVerdict>>& players,
                  const Schema& schema, Track track) {
  Grid grid = {{"game_id", "player"}};
  for (const std::string& team : schema.teams) grid[0].push_back("p_" + snake_case(team));
  if (track != Track::kPublic) grid[0].emplace_back("track");
  for (size_t game = 0; game < games.size(); ++game) {
    for (const auto& [player, teams] : players[game]) {
      std::vector<std::string> cells = {games[game].id, player};
      for (const double probability : teams) cells.push_back(fmt::format("{:.6g}", probability));
      if (track != Track::kPublic) cells.push_back(track_name(track));
      grid.push_back(std::move(cells));
    }
  }
  return grid;
}

std::string players_csv(const std::vector<Game>& games, const std::vector<std::vector<PlayerVerdict>>& players,
                        const Schema& schema, Track track) {
  std::string csv;
  for (const auto& row : players_grid(games, players, schema, track)) csv += csv_row(row);
  return csv;
}

}  // namespace miva
