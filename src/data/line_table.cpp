#include "data/line_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "data/corpora/protocol.h"
#include "data/labels.h"
#include "data/seating.h"
#include "data/teams.h"

namespace miva {
namespace {

constexpr std::array kLineColumns = {"split",        "corpus",       "game_id",        "line_id",     "timestamp",
                                     "speaker",      "line",         "masked_speaker", "masked_line", "true_category",
                                     "Truthfulness", "second_label", "speaker_team"};

std::string seat_name(int seat) { return fmt::format("Player{}", seat + 1); }

void add_line_rows(const Game& game, const std::string& split, const std::string& corpus, const Schema& schema,
                   Grid& grid) {
  Seating seating(roster_of(game.table, schema), schema);
  for (size_t at = 0; const Line& line : game.table.lines) {
    const Label& label = game.labels[at++];
    const SeatedLine seated = seating.add(line);
    std::string masked;
    for (const Segment& segment : seated.segments) masked += segment.seat ? seat_name(*segment.seat) : segment.text;
    const auto team = team_of(game, line.speaker, schema);
    grid.push_back({split, corpus, game.id, std::to_string(at), line.timestamp, line.speaker, line.text,
                    seat_name(seated.seat), masked, format_strategies(label.strategies, schema),
                    format_veracity(label.veracity, schema), format_veracity(label.second_veracity, schema),
                    team ? schema.teams[*team] : ""});
  }
}

// Split by player, a game is in several splits. Each line then goes to the one that has its labels.
Grid each_line_once(const Grid& grid) {
  const auto column = [](std::string_view title) {
    return std::ranges::find(kLineColumns, title) - kLineColumns.begin();
  };
  Grid once;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (const std::vector<std::string>& row : grid) {
    const auto [place, is_new] = places.try_emplace({row[column("game_id")], row[column("line_id")]}, once.size());
    if (is_new) once.push_back(row);
    if (!row[column("Truthfulness")].empty() || !row[column("true_category")].empty()) once[place->second] = row;
  }
  return once;
}

}  // namespace

// A copy to which someone has added a column is theirs.
constexpr OutputKind kLineTableFile{"a table of lines", [](std::string_view bytes) {
                                      return bytes.starts_with(fmt::format("{}\n", fmt::join(kLineColumns, ",")));
                                    }};

Grid line_table(const Splits& splits, const std::string& corpus) {
  Grid grid = {{kLineColumns.begin(), kLineColumns.end()}};
  for (const auto& [split, games] :
       {std::pair{"train", &splits.train}, {"dev", &splits.dev}, {"held_out", &splits.fold}}) {
    for (const Game& game : *games) {
      const std::string part = protocol_part(game);
      add_line_rows(game, split, part.empty() ? corpus : part, splits.schema, grid);
    }
  }
  for (const TestSet& test : splits.tests) {
    for (const Game& game : test.games)
      add_line_rows(game, "test", test.name == "test" ? corpus : test.name, splits.schema, grid);
  }
  return splits.by_player ? each_line_once(grid) : grid;
}

}  // namespace miva
