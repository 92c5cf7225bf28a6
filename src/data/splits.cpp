#include "data/splits.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "data/corpus.h"
#include "data/seating.h"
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

bool is_dev(const std::string& name) {
  return name == "dev" || name == "val" || name == "valid" || name == "validation";
}

bool is_labelled(const Game& game) {
  return std::ranges::any_of(game.labels, [](const Label& label) { return label.veracity.has_value(); });
}

// Takes up to `count` games out of `games`. Only one with a veracity label can be scored.
std::vector<Game> hold_out(std::vector<Game>& games, size_t count) {
  std::vector<Game> taken;
  for (Game& game : std::exchange(games, {}))
    (taken.size() < count && is_labelled(game) ? taken : games).push_back(std::move(game));
  return taken;
}

Splits split_as_given(std::vector<Game> games, uint64_t seed, const std::string& place) {
  Splits splits;
  TestSet test{.name = "test"};
  for (Game& game : games) {
    if (game.split != "train" && game.split != "test" && !is_dev(game.split)) {
      refuse("{}: the split of {} is {}; expected train, dev or test", game.source, game.id, quote(game.split));
    }
    auto& held_out = game.split == "test" ? test.games : splits.dev;
    (game.split == "train" ? splits.train : held_out).push_back(std::move(game));
  }
  if (!test.games.empty()) splits.tests.push_back(std::move(test));
  if (splits.dev.empty()) {
    if (splits.train.size() < 2)
      refuse("{} has no dev games, and too few training games to spare one; add some", place);
    Random{seed}.shuffle(splits.train);
    splits.dev = hold_out(splits.train, std::max<size_t>(1, splits.train.size() / 8));
  }
  return splits;
}

std::string person(const Line& line, const Roster& roster) {
  const auto player = find_player(line.speaker, roster);
  return lower(player ? roster.players[*player] : line.speaker);
}

// The games in which any of these players speaks. Everyone else's lines stay as context, without labels or cards.
std::vector<Game> labelled_for(const std::set<std::string>& players, const std::vector<Game>& games) {
  std::vector<Game> kept;
  for (Game game : games) {
    const Roster& roster = game.table.roster;
    for (size_t i = 0; i < game.labels.size(); ++i) {
      if (!players.contains(person(game.table.lines[i], roster))) game.labels[i] = {};
    }
    for (size_t i = 0; i < std::min(roster.players.size(), game.secrets.dealt.size()); ++i) {
      if (!players.contains(lower(roster.players[i]))) game.secrets.dealt[i].clear();
    }
    if (is_labelled(game)) kept.push_back(std::move(game));
  }
  return kept;
}

}  // namespace

Splits split_by_game(std::vector<Game> games, uint64_t seed, const std::string& place) {
  const size_t labelled = std::ranges::count_if(games, is_labelled);
  if (labelled < 3) {
    refuse(
        "{} has {} games with a Truthfulness label; train, dev and test need one each. Add games, name the label and "
        "game columns under corpus.columns, or set data.split_by to player",
        place, labelled);
  }
  Random{seed}.shuffle(games);
  const size_t count = std::max<size_t>(1, labelled / 8);
  Splits splits{.dev = hold_out(games, count), .tests = {{"test", hold_out(games, count)}}};
  splits.train = std::move(games);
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

Splits split_by_player(const std::vector<Game>& games, uint64_t seed, const std::string& place) {
  std::set<std::string> names;
  for (const Game& game : games) {
    for (size_t i = 0; i < game.labels.size(); ++i) {
      if (game.labels[i].veracity) names.insert(person(game.table.lines[i], game.table.roster));
    }
  }
  if (names.size() < 3)
    refuse("{} has labels for {} players; train, dev and test need one each, so split by game", place, names.size());
  std::vector<std::string> players(names.begin(), names.end());
  Random{seed}.shuffle(players);
  const auto dev_end = players.begin() + std::max<int64_t>(1, std::ssize(players) / 8);
  const auto test_end = dev_end + (dev_end - players.begin());
  return {.train = labelled_for({test_end, players.end()}, games),
          .dev = labelled_for({players.begin(), dev_end}, games),
          .tests = {{"test", labelled_for({dev_end, test_end}, games)}},
          .by_player = true};
}

std::optional<Parts> find_parts(const fs::path& folder) {
  if (!fs::is_directory(folder)) return std::nullopt;
  Parts parts;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = lower(entry.path().stem().string());
    const std::string extension = lower(entry.path().extension().string());
    const bool is_table = std::set<std::string>{".csv", ".tsv", ".jsonl", ".ndjson"}.contains(extension);
    if ((!entry.is_directory() && !is_table) || (name != "train" && !is_dev(name) && name != "test")) continue;
    fs::path& held_out = name == "test" ? parts.test : parts.dev;
    fs::path& part = name == "train" ? parts.train : held_out;
    if (!part.empty()) refuse("{} and {} are the same split; remove one", part.string(), entry.path().string());
    part = entry.path();
  }
  return parts.train.empty() ? std::nullopt : std::optional(parts);
}

Splits read_splits(const fs::path& folder, const Schema& schema, uint64_t seed, bool by_player) {
  std::vector<Game> games;
  if (const auto parts = find_parts(folder)) {
    for (const auto& [name, part] : {std::pair{"train", parts->train}, {"dev", parts->dev}, {"test", parts->test}}) {
      for (Game& game : part.empty() ? std::vector<Game>() : read_corpus(part, schema))
        games.emplace_back(std::move(game)).split = name;
    }
  } else {
    games = read_corpus(folder, schema);
  }
  Splits splits;
  if (by_player) {
    splits = split_by_player(games, seed, folder.string());
  } else if (std::ranges::all_of(games, &std::string::empty, &Game::split)) {
    splits = split_by_game(std::move(games), seed, folder.string());
  } else {
    splits = split_as_given(std::move(games), seed, folder.string());
  }
  splits.schema = schema;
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
    if (splits.by_player) continue;
    for (const TestSet& test : splits.tests) refuse_copies(*games, test.games, "test");
  }
  if (!splits.by_player) refuse_copies(splits.train, splits.dev, "dev");
}

std::string games_fingerprint(std::span<const Game> games) {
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

std::string whole_fingerprint(const Game& game) {
  const Roster& roster = game.table.roster;
  uint64_t print = fingerprint(fmt::format("{} {} {} {} {}", games_fingerprint({&game, 1}), roster.players,
                                           roster.aliases, roster.deck, game.secrets.held));
  for (const Line& line : game.table.lines) {
    for (const auto& values : {line.numbers, line.face.read(), line.body.read()}) {
      print = fingerprint({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)}, print);
    }
  }
  return fmt::format("{:016x}", print);
}

}  // namespace miva
