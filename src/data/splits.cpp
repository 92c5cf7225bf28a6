#include "data/splits.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "data/corpus.h"
#include "data/test_games.h"

namespace miva {
namespace {

// Every run of eight lines. Two games share hardly any, unless one is a copy of the other.
std::set<uint64_t> passages(const Game& game) {
  constexpr size_t kLines = 8;
  const auto& lines = game.table.lines;
  std::set<uint64_t> result;
  for (size_t first = 0; first + kLines <= lines.size(); ++first) {
    uint64_t print = fingerprint("");
    for (size_t i = first; i < first + kLines; ++i) print = fingerprint(lines[i].text, print);
    result.insert(print);
  }
  return result;
}

void refuse_copies(const std::vector<Game>& games, const std::vector<Game>& held_out,
                   const std::string& held_out_name) {
  constexpr size_t kFewestShared = 10;
  std::unordered_map<uint64_t, const Game*> owners;
  for (const Game& game : held_out) {
    for (const uint64_t passage : passages(game)) owners[passage] = &game;
  }
  // What many games share is a script, such as the moderator's, and no sign of a copy.
  std::unordered_map<uint64_t, int> users;
  for (const Game& game : games) {
    for (const uint64_t passage : passages(game)) {
      if (++users[passage] > 2) owners.erase(passage);
    }
  }
  for (const Game& game : games) {
    const auto own = passages(game);
    std::map<const Game*, size_t> shared;
    for (const uint64_t passage : own) {
      const auto owner = owners.find(passage);
      if (owner == owners.end() || ++shared[owner->second] < std::max(kFewestShared, own.size() / 2)) continue;
      refuse("{}: {} has the lines of the {} game {}; remove it from one of the two splits", game.source, game.id,
             held_out_name, owner->second->id);
    }
  }
}

}  // namespace

Splits split_by_game(std::vector<Game> games, uint64_t seed, const std::string& place) {
  if (games.size() < 3) refuse("{} has {} games; train, dev and test need one each, so add more", place, games.size());
  Random{seed}.shuffle(games);
  const size_t held_out = std::max<size_t>(1, games.size() / 8);
  Splits splits{.tests = {{.name = "test"}}};
  for (size_t i = 0; i < games.size(); ++i) {
    auto& held = i < held_out ? splits.dev : splits.tests.front().games;
    (i < 2 * held_out ? held : splits.train).push_back(std::move(games[i]));
  }
  return splits;
}

void refold(Splits& splits, int folds, int fold) {
  std::map<std::string, std::vector<Game>> recordings;
  for (auto* games : {&splits.train, &splits.dev}) {
    for (Game& game : std::exchange(*games, {})) recordings[recording_of(game.id)].push_back(std::move(game));
  }
  if (std::cmp_less(recordings.size(), folds))
    refuse("data.folds is {} and there are {} recordings; lower it", folds, recordings.size());
  std::vector<size_t> lines(folds);
  for (auto& [recording, games] : recordings) {
    const auto smallest = std::ranges::min_element(lines);
    *smallest += count_lines(games);
    std::ranges::move(games, std::back_inserter(smallest - lines.begin() + 1 == fold ? splits.dev : splits.train));
  }
}

Splits read_splits(const fs::path& folder, const Schema& schema, uint64_t seed) {
  Splits splits;
  if (fs::is_directory(folder / "train")) {
    splits.train = read_corpus(folder / "train", schema);
    splits.dev = read_corpus(folder / "dev", schema);
    if (fs::exists(folder / "test")) splits.tests.push_back({"test", read_corpus(folder / "test", schema)});
  } else {
    splits = split_by_game(read_corpus(folder, schema), seed, folder.string());
  }
  splits.simulated = is_simulated_corpus(folder) || is_simulated_corpus(folder / "train");
  return splits;
}

void refuse_test_game(const std::string& id, const std::string& place) {
  const std::string plain = plain_id(id);
  if (std::ranges::find(kTestGames, plain, &TestGame::id) != kTestGames.end()) {
    refuse("{}: {} is one of the benchmark's test games; remove it from train and dev", place, plain);
  }
  for (const TestGame& test : kTestGames) {
    if (test.corpus != "youtube" || recording_of(test.id) != recording_of(id)) continue;
    refuse("{}: {} is from the same video as the test game {}; remove it from train and dev", place, plain, test.id);
  }
}

void refuse_leaks(const Splits& splits) {
  for (const auto* games : {&splits.train, &splits.dev}) {
    for (const Game& game : *games) refuse_test_game(game.id, game.source);
    for (const TestSet& test : splits.tests) refuse_copies(*games, test.games, "test");
  }
  refuse_copies(splits.train, splits.dev, "dev");
}

std::string games_fingerprint(const std::vector<Game>& games) {
  uint64_t print = fingerprint("");
  const auto add = [&](std::string_view text) { print = fingerprint("\n", fingerprint(text, print)); };
  for (const Game& game : games) {
    add(game.id);
    for (const std::string& card : game.secrets.dealt) add(card);
    for (const Line& line : game.table.lines) add(fmt::format("{} {}: {}", line.timestamp, line.speaker, line.text));
    for (const Label& label : game.labels) {
      std::string marks = std::to_string(label.veracity.value_or(-1));
      for (const bool used : label.strategies.value_or(Strategies())) marks += used ? '+' : '-';
      add(marks);
    }
  }
  return fmt::format("{:016x}", print);
}

}  // namespace miva
