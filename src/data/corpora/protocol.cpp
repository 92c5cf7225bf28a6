#include "data/corpora/protocol.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "data/corpora/benchmark_schema.h"
#include "data/corpora/test_games.h"
#include "data/corpora/veracity.h"
#include "data/corpus.h"

namespace miva {
namespace {

std::vector<Game> read_part(const fs::path& data, const fs::path& part) {
  if (!fs::exists(data / part)) {
    refuse(
        "{} is missing; run `miva data fetch benchmark --data {}`, or point --data at a folder that has it. For games "
        "of your own, add --set data.source=folder",
        (data / part).string(), data.string());
  }
  return read_corpus(data / part, benchmark_schema());
}

bool is_from_test_recording(const std::string& id) {
  return std::ranges::any_of(kTestGames,
                             [&](const TestGame& test) { return recording_of(test.id) == recording_of(id); });
}

}  // namespace

Splits read_protocol(const fs::path& data, bool shared_recordings) {
  std::map<std::string, Game> published;
  for (const char* part : {kEgo4dTrain, kEgo4dDev, kYoutubeTrain}) {
    for (Game& game : read_part(data, part)) {
      // The YouTube file is known to hold test games, which labels.jsonl leaves out. The Ego4D files should hold none.
      if (std::string_view(part) != kYoutubeTrain) refuse_test_game(game.id, game.source);
      const std::string id = plain_id(game.id);
      published[id] = std::move(game);
    }
  }

  for (const GameVeracity& second : read_second_veracity(data)) {
    if (published.contains(plain_id(second.game)))
      apply_veracity(second, published.at(plain_id(second.game)), &Label::second_veracity);
  }

  Splits splits{.schema = benchmark_schema()};
  for (const GameVeracity& veracity : read_veracity(data)) {
    refuse_test_game(veracity.game, veracity.place);
    auto found = published.extract(plain_id(veracity.game));
    if (found.empty()) {
      refuse("{}: {} is listed twice or is in no split file of {}; remove the line, or fetch the data again",
             veracity.place, veracity.game, data.string());
    }
    if (!shared_recordings && is_from_test_recording(veracity.game)) continue;
    apply_veracity(veracity, found.mapped());
    (veracity.split == "train" ? splits.train : splits.dev).push_back(std::move(found.mapped()));
  }
  const ClaimsFile claims = read_labelled_claims(data);
  claims.label(splits.train, splits.schema);
  claims.label(splits.dev, splits.schema);
  splits.tests = {{"Ego4D", read_part(data, "mida/ego4d")}, {"YouTube", read_part(data, "mida/youtube")}};
  return splits;
}

std::string protocol_part(const Game& game) {
  if (game.source.ends_with(kYoutubeTrain)) return "YouTube";
  return game.source.ends_with(kEgo4dTrain) || game.source.ends_with(kEgo4dDev) ? "Ego4D" : "";
}

}  // namespace miva
