#include "data/player_splits.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/random.h"
#include "data/seating.h"

namespace miva {
namespace {

// The games in which any of these players speaks. Everyone else's lines stay as context, without labels or cards.
std::vector<Game> labelled_for(const std::set<std::string>& players, const std::vector<Game>& games,
                               TextVersion version) {
  std::vector<Game> kept;
  for (Game game : games) {
    const Roster& roster = game.table.roster;
    for (size_t i = 0; i < game.labels.size(); ++i) {
      if (!players.contains(person_of(game.table.lines[i], roster, version))) game.labels[i] = {};
    }
    for (size_t i = 0; i < std::min(roster.players.size(), game.secrets.dealt.size()); ++i) {
      if (!players.contains(fold_case(roster.players[i], version))) game.secrets.dealt[i].clear();
    }
    for (auto* column : {&game.secrets.teams, &game.secrets.roles})
      std::erase_if(*column,
                    [&](const auto& entry) { return !players.contains(person_called(entry.first, roster, version)); });
    if (have_veracity({&game, 1})) kept.push_back(std::move(game));
  }
  return kept;
}

std::map<std::string, size_t> labelled_lines_by_player(const std::vector<Game>& games, TextVersion version) {
  std::map<std::string, size_t> lines;
  for (const Game& game : games) {
    for (size_t i = 0; i < game.labels.size(); ++i) {
      if (game.labels[i].veracity) ++lines[person_of(game.table.lines[i], game.table.roster, version)];
    }
  }
  return lines;
}

// Into parts of about as many lines. Those who say most are dealt first.
std::vector<std::set<std::string>> deal_players(const std::map<std::string, size_t>& lines_by_player, size_t count) {
  std::vector<std::pair<std::string, size_t>> players(lines_by_player.begin(), lines_by_player.end());
  std::ranges::stable_sort(players, std::greater(), [](const auto& player) { return player.second; });
  std::vector<std::set<std::string>> parts(count);
  std::vector<size_t> lines(count);
  for (const auto& [player, said] : players) {
    const auto lightest = std::ranges::min_element(lines);
    *lightest += said;
    parts[lightest - lines.begin()].insert(player);
  }
  return parts;
}

std::vector<Game> take_train_and_dev(Splits& splits) {
  std::vector<Game> games = std::exchange(splits.train, {});
  std::ranges::move(std::exchange(splits.dev, {}), std::back_inserter(games));
  return games;
}

}  // namespace

Splits split_by_player(const std::vector<Game>& games, const SplitPlan& plan, const std::string& place) {
  const auto names = labelled_lines_by_player(games, plan.text_version);
  if (names.size() < 3)
    refuse("{} has labelled lines by {} players; train, dev and test need one each, so split by game", place,
           names.size());
  std::vector<std::string> players;
  std::ranges::copy(names | std::views::keys, std::back_inserter(players));
  Random{plan.seed}.shuffle(players);
  const auto dev_end =
      players.begin() + std::max<int64_t>(1, std::ssize(players) / static_cast<int64_t>(kHeldOutOneIn));
  const auto test_end = dev_end + (dev_end - players.begin());
  return {.train = labelled_for({test_end, players.end()}, games, plan.text_version),
          .dev = labelled_for({players.begin(), dev_end}, games, plan.text_version),
          .tests = {{"test", labelled_for({dev_end, test_end}, games, plan.text_version)}},
          .by_player = true,
          .drawn = true,
          .held_out_players = {{"dev", {players.begin(), dev_end}}, {"test", {dev_end, test_end}}}};
}

void refold_by_player(Splits& splits, int folds, int fold) {
  const std::vector<Game> games = take_train_and_dev(splits);
  const TextVersion version = splits.schema.text_version;
  auto players = labelled_lines_by_player(games, version);
  if (std::cmp_less(players.size(), std::max(3, folds)))
    refuse("data.folds is {} and {} players have labelled lines; lower it, or split by game", folds, players.size());
  const auto take = [&](size_t parts, size_t part) {
    const std::set<std::string> taken = deal_players(players, parts).at(part);
    for (const std::string& player : taken) players.erase(player);
    return taken;
  };
  const std::set<std::string> held_out = take(folds, fold - 1);
  if (players.size() < 2)
    refuse("outside this fold there is one player, and training and choosing need one each; raise data.folds");
  const size_t parts = std::min(players.size(), kHeldOutOneIn);
  const std::set<std::string> dev = take(parts, parts - 1);
  splits.fold = labelled_for(held_out, games, version);
  splits.dev = labelled_for(dev, games, version);
  splits.train = labelled_for(take(1, 0), games, version);
  splits.by_player = true;
  splits.held_out_players = {{"dev", dev}, {"held_out", held_out}};
}

void hold_out_players(Splits& splits, uint64_t seed, const std::string& place) {
  Splits drawn = split_by_player(take_train_and_dev(splits), {.seed = seed}, place);
  drawn.tests.front().name = "held-out speakers";
  std::ranges::move(splits.tests, std::back_inserter(drawn.tests));
  splits = std::move(drawn);
}

}  // namespace miva
