#include "data/teams.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/unicode.h"
#include "data/seating.h"

namespace miva {
namespace {

const std::string* cell_of(const std::map<std::string, std::string>& by_speaker, std::string_view player,
                           const Roster& roster) {
  if (by_speaker.empty()) return nullptr;
  const std::string person = person_called(player, roster);
  const auto found =
      std::ranges::find_if(by_speaker, [&](const auto& entry) { return person_called(entry.first, roster) == person; });
  return found == by_speaker.end() ? nullptr : &found->second;
}

// Words that differ only in case count as one, which is spelt as it first was.
class WordCounts {
 public:
  int add(const std::string& word) { return ++counts_.try_emplace(folded(word), word, 0).first->second.second; }

  std::vector<std::string> commonest_first() const {
    std::vector<std::string> words;
    words.reserve(counts_.size());
    for (const auto& [key, entry] : counts_) words.push_back(entry.first);
    std::ranges::stable_sort(words, std::greater(),
                             [&](const std::string& word) { return counts_.at(folded(word)).second; });
    return words;
  }

 private:
  std::map<std::string, std::pair<std::string, int>> counts_;
};

struct FoundRole {
  std::string name;
  int copies = 0;  // the most in one game
  WordCounts teams;
};

std::map<std::string, FoundRole> find_roles(std::span<const Game* const> games) {
  std::map<std::string, FoundRole> roles;
  for (const Game* game : games) {
    WordCounts in_game;
    for (const auto& [speaker, name] : game->secrets.roles) {
      FoundRole& role = roles.try_emplace(folded(name), name).first->second;
      role.copies = std::max(role.copies, in_game.add(name));
      if (const auto* team = cell_of(game->secrets.teams, speaker, game->table.roster)) role.teams.add(*team);
    }
  }
  return roles;
}

std::vector<std::string> words_in(std::span<const Game* const> games,
                                  std::map<std::string, std::string> Secrets::* column, const char* key) {
  constexpr size_t kMostWords = 100;
  WordCounts counts;
  for (const Game* game : games) {
    for (const auto& [speaker, word] : game->secrets.*column) counts.add(word);
  }
  std::vector<std::string> words = counts.commonest_first();
  if (words.size() > kMostWords) {
    refuse(
        R"({0}: the corpus has more than {1} different {2}s; if that column means something else, set columns.{2} to "" in corpus.json)",
        games.front()->source, kMostWords, key);
  }
  return words;
}

}  // namespace

std::optional<int> team_of(const Game& game, std::string_view player, const Schema& schema) {
  const Roster& roster = game.table.roster;
  for (const auto* column : {&game.secrets.teams, &game.secrets.roles}) {
    if (const std::string* cell = cell_of(*column, player, roster)) return schema.team_named(*cell);
  }
  const auto number = find_player(player, roster);
  if (!number || *number >= game.secrets.dealt.size()) return std::nullopt;
  const auto role = schema.role_named(game.secrets.dealt[*number]);
  return role ? std::optional(schema.roles[*role].team) : std::nullopt;
}

bool labels_players(const Game& game) {
  return !game.secrets.teams.empty() || !game.secrets.roles.empty() || !game.secrets.dealt.empty();
}

bool labels_lines_or_players(std::span<const Game> games) {
  return have_veracity(games) || std::ranges::any_of(games, labels_players);
}

std::vector<size_t> count_teams(std::span<const Game> games, const Schema& schema) {
  std::vector<size_t> counts(schema.teams.size());
  for (const Game& game : games) {
    for (const std::string& player : roster_of(game.table, schema).players) {
      if (const auto team = team_of(game, player, schema)) ++counts[*team];
    }
  }
  return counts;
}

bool have_two_teams(std::span<const Game> games, const Schema& schema) {
  return std::ranges::count_if(count_teams(games, schema), std::identity()) > 1;
}

void learn_teams(std::span<const Game* const> games, bool may_add_roles, Schema& schema) {
  const std::vector<std::string> teams = words_in(games, &Secrets::teams, "team");
  const std::vector<std::string> role_names = words_in(games, &Secrets::roles, "role");
  const auto is_known = [&](const std::string& team) { return schema.team_named(team).has_value(); };
  if (teams.empty() && role_names.empty()) return;
  if (schema.teams.size() > 1 && std::ranges::all_of(teams, is_known)) return;

  const std::map<std::string, FoundRole> roles = find_roles(games);
  if (schema.roles.empty() && may_add_roles) {
    constexpr int kMostCopies = 100;
    for (const auto& [key, role] : roles)
      schema.roles.push_back({.name = role.name, .copies = std::min(role.copies, kMostCopies)});
  }
  schema.teams = teams.empty() ? role_names : teams;
  for (Role& role : schema.roles) {
    const auto found = roles.find(folded(role.name));
    const auto of_holders = found == roles.end() ? std::vector<std::string>() : found->second.teams.commonest_first();
    role.team = 0;  // if nothing says otherwise
    role.team = schema.team_named(of_holders.empty() ? role.name : of_holders.front()).value_or(0);
  }
}

}  // namespace miva
