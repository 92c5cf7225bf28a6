#include "runs/more_games.h"

#include <algorithm>
#include <utility>

#include "base/progress.h"
#include "data/claims_file.h"
#include "data/corpus_schema.h"
#include "data/parts.h"

namespace miva {

std::vector<Game> read_more_games(const fs::path& folder, const CorpusOptions& options, Schema& schema) {
  Schema own = find_schema(folder, options);
  if (schema.numbers.empty()) schema.numbers = own.numbers;
  for (const std::string& name : own.numbers) {
    if (std::ranges::count(schema.numbers, name) == 0)
      refuse("{} has the number {}, and the other games have others; give all the same, or leave it out",
             folder.string(), name);
  }
  own.numbers = schema.numbers;
  std::vector<Game> games = read_marked_games(folder, own);
  size_t lost_classes = 0;
  size_t lost_strategies = 0;
  for (Game& game : games) {
    for (Label& label : game.labels) {
      const Label given = std::exchange(label, translated(label, own, schema));
      if (given.veracity != label.veracity) ++lost_classes;
      if (given.strategies && !label.strategies) ++lost_strategies;
    }
  }
  if (lost_classes > 0)
    note("{}: the first corpus has no neutral class, so {} lines lose that label", folder.string(), lost_classes);
  if (lost_strategies > 0)
    note("{}: the first corpus has other strategies, so those of {} lines are not learned", folder.string(),
         lost_strategies);
  label_claims(folder, schema, games);
  return games;
}

void add_more_games(std::vector<Game> games, const fs::path& folder, Splits& splits) {
  note("adding {} games from {}", games.size(), folder.string());
  TestSet test{.name = "test of " + plain_name(folder)};
  for (Game& game : games) {
    std::vector<Game>& unless_test = game.split == "dev" ? splits.dev : splits.train;
    (game.split == "test" ? test.games : unless_test).push_back(std::move(game));
  }
  if (!test.games.empty()) splits.tests.push_back(std::move(test));
}

}  // namespace miva
