#include "data/corpora/test_games.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "data/corpus.h"

namespace miva {
namespace {

constexpr std::string_view kTestGameLines =
#include "test_games.inc"
    ;

// A sum over the lines, each known by its place or by its words, so that the second holds in any order.
std::string hash_gold(const Game& game, bool of_strategies, bool by_words) {
  uint64_t sum = 0;
  for (size_t at = 0; at < game.labels.size(); ++at) {
    const Label& label = game.labels[at];
    std::string gold = of_strategies ? "" : std::to_string(label.veracity.value_or(-1));
    for (const bool used : of_strategies ? label.strategies.value_or(Strategies()) : Strategies())
      gold += used ? '+' : '-';
    sum += fingerprint(
        fmt::format("{0} {1} {0}", gold, by_words ? bare_text(game.table.lines[at].text) : std::to_string(at)));
  }
  return fmt::format("{:016x}", sum);
}

}  // namespace

Json describe_test_game(const Game& game) {
  Json json = print_json(print_of(game));
  json["veracity"] = {hash_gold(game, false, false), hash_gold(game, false, true)};
  json["strategies"] = {hash_gold(game, true, false), hash_gold(game, true, true)};
  return json;
}

const std::vector<Json>& test_game_descriptions() {
  static const std::vector<Json> descriptions = [] {
    std::vector<Json> lines;
    for (const std::string_view line : split(kTestGameLines, "\n")) {
      if (!line.empty()) lines.push_back(Json::parse(line));
    }
    return lines;
  }();
  return descriptions;
}

std::string bare_id(std::string_view id) {
  std::string bare = plain_id(id);
  for (const std::string_view prefix : {"labeled_ego4d_", "youtube_"}) {
    if (bare.starts_with(prefix)) bare.erase(0, prefix.size());
  }
  return bare;
}

const TestGame* find_test_game(std::string_view id) {
  const auto* test = std::ranges::find(kTestGames, bare_id(id), &TestGame::id);
  return test == kTestGames.end() ? nullptr : test;
}

void refuse_test_game(const std::string& id, const std::string& place) {
  const std::string plain = plain_id(id);
  if (find_test_game(id) != nullptr)
    refuse("{}: {} is one of the benchmark's test games; remove it from train and dev", place, plain);
  for (const TestGame& test : kTestGames) {
    if (test.corpus != "youtube" || recording_of(test.id) != recording_of(id)) continue;
    refuse("{}: {} is from the same video as the test game {}; remove it from train and dev", place, plain, test.id);
  }
}

void refuse_test_games(const std::vector<Game>& games) {
  std::vector<GamePrint> prints;
  for (const Json& json : test_game_descriptions()) prints.push_back(read_print(json, "the test games"));
  std::vector<const GamePrint*> known;
  std::ranges::transform(prints, std::back_inserter(known), [](const GamePrint& print) { return &print; });
  const CopyFinder finder(known);
  for (const Game& game : games) {
    refuse_test_game(game.id, game.source);
    for (const size_t copied : finder.find(print_of(game))) {
      refuse("{}: {} has the lines of {}, one of the benchmark's test games; remove it from train and dev", game.source,
             game.id, prints[copied].id);
    }
  }
}

Likeness compare_with_benchmark(const Game& game) {
  const TestGame* test = find_test_game(game.id);
  if (test == nullptr || test->lines != game.labels.size()) return Likeness::kOtherLines;
  const Json& theirs = test_game_descriptions().at(test - kTestGames.data());
  const auto agrees = [&](const char* key, bool of_strategies) {
    return theirs[key][0] == hash_gold(game, of_strategies, false) ||
           theirs[key][1] == hash_gold(game, of_strategies, true);
  };
  const bool has_strategies =
      std::ranges::any_of(game.labels, [](const Label& label) { return label.strategies.has_value(); });
  return agrees("veracity", false) && (!has_strategies || agrees("strategies", true)) ? Likeness::kSame
                                                                                      : Likeness::kOtherLabels;
}

}  // namespace miva
