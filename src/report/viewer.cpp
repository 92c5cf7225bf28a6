#include "report/viewer.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "data/corpus.h"
#include "data/seating.h"
#include "eval/subtitles.h"

namespace miva {
namespace {

Json rounded(std::vector<double> values) {
  for (double& value : values) value = std::round(1000 * value) / 1000;
  return values;
}

// Without a record, whoever speaks counts as a player. But these run the game, and hold no card.
bool is_moderator(const std::string& name) {
  static const std::set<std::string> names = {"announcer",   "app",    "audio", "game_master", "gamemaster",
                                              "gm",          "host",   "mod",   "moderator",   "narrator",
                                              "storyteller", "system", "timer"};
  return names.contains(snake_case(name));
}

Roster shown_players(const Table& table) {
  Roster roster = roster_of(table);
  if (table.roster.players.empty()) std::erase_if(roster.players, is_moderator);
  return roster;
}

Json numbers_of(const std::optional<Strategies>& strategies) {
  Json numbers = strategies ? Json::array() : Json();
  for (size_t i = 0; strategies && i < strategies->size(); ++i) {
    if ((*strategies)[i]) numbers.push_back(i);
  }
  return numbers;
}

// For each player, pairs of a line and the belief in their dealt role from that line on.
Json belief_steps(const Roster& roster, std::span<const Prediction> lines) {
  std::vector<Json> players(roster.players.size(), Json::array());
  for (size_t at = 0; at < lines.size(); ++at) {
    for (const auto& [name, dealt] : lines[at].beliefs) {
      const auto player = find_player(name, roster);
      const Json belief = rounded(dealt);
      if (player && (players[*player].empty() || players[*player].back()[1] != belief))
        players[*player].push_back({at, belief});
    }
  }
  return players;
}

Json system_data(const Submission& submission, const std::vector<Game>& games) {
  Json system = {{"name", submission.name}, {"title", full_name(submission)}, {"track", track_name(submission.track)}};
  std::span<const Prediction> unread = submission.seeds.front();
  for (const Prediction& said : unread) {
    system["answers"].push_back({said.label.veracity.value_or(-1), rounded(said.probabilities),
                                 said.error.empty() ? said.reasoning : said.error, numbers_of(said.label.strategies)});
  }
  for (const Game& game : games) {
    system["beliefs"].push_back(belief_steps(shown_players(game.table), unread.first(game.labels.size())));
    unread = unread.subspan(game.labels.size());
  }
  return system;
}

Json game_data(const Game& game) {
  const Roster roster = shown_players(game.table);
  Json data = {{"id", plain_id(game.id)}, {"players", Json::array()}};
  for (size_t number = 0; const std::string& name : roster.players) {
    data["players"].push_back(
        {{"name", name}, {"dealt", number < game.secrets.dealt.size() ? game.secrets.dealt[number] : ""}});
    ++number;
  }
  std::map<std::string, int> players;  // by Speaker cell
  for (size_t at = 0; const Line& line : game.table.lines) {
    const auto [player, is_new] = players.emplace(line.speaker, -1);
    if (const auto found = is_new ? find_player(line.speaker, roster) : std::nullopt)
      player->second = static_cast<int>(*found);
    const Label& gold = game.labels[at++];
    data["lines"].push_back({line.timestamp, line.speaker, line.text, gold.veracity.value_or(-1),
                             numbers_of(gold.strategies), player->second});
  }
  return data;
}

}  // namespace

Json viewer_data(const EvalSet& eval_set) {
  const Schema& schema = eval_set.schema;
  Json data = {{"name", eval_set.name},
               {"classes", schema.classes},
               {"strategies", schema.strategies},
               {"roles", Json::array()}};
  for (const Role& role : schema.roles) data["roles"].push_back({{"name", role.name}, {"isSuspect", role.team != 0}});
  for (const Submission& submission : eval_set.submissions)
    data["systems"].push_back(system_data(submission, eval_set.games));
  for (const Game& game : eval_set.games) data["games"].push_back(game_data(game));
  return data;
}

Json video_data(const Table& table, const Recordings& recordings, const fs::path& page) {
  if (std::ranges::all_of(recordings, std::logical_not())) return {};
  Json video = {{"clips", Json::array()}, {"spans", Json::array()}};
  const fs::path folder = fs::absolute(page).lexically_normal().parent_path();
  for (const auto& path : recordings) {
    video["clips"].push_back(
        path ? Json(percent_encode(fs::absolute(*path).lexically_normal().lexically_relative(folder).string()))
             : Json());
  }
  for (const auto& span : showing_times(table))
    video["spans"].push_back(span ? Json{span->clip, span->start, span->end} : Json());
  return video;
}

}  // namespace miva
