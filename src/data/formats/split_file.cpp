#include "data/formats/split_file.h"

#include "base/json.h"
#include "base/text.h"
#include "data/formats/record.h"
#include "data/labels.h"
#include "data/limits.h"
#include "data/timestamps.h"

namespace miva {
namespace {

std::string text_of(const Json& object, const std::string& key, const std::string& place) {
  return std::string(trim(member_as<std::string>(object, key, place)));
}

void add_line(const Json& json, const Schema& schema, const std::string& place, Game& game) {
  const auto timestamp = member_or<std::string>(json, "timestamp", "", place);
  game.table.lines.push_back({.speaker = text_of(json, "speaker", place),
                              .text = text_of(json, "utterance", place),
                              .timestamp = timestamp,
                              .seconds = parse_timestamp(timestamp, place)});
  game.line_ids.push_back(member_as<int>(json, "Rec_Id", place));

  // An empty annotation means that the annotators saw no strategy.
  std::string strategies = json.contains("annotation") ? kNoStrategy : "";
  for (const auto& name : member_or<std::vector<std::string>>(json, "annotation", {}, place)) strategies += "," + name;
  game.labels.push_back({.strategies = parse_strategies(strategies, schema, place + ": annotation")});
}

}  // namespace

std::vector<Game> read_split_file(const fs::path& path, const Schema& schema) {
  const Json json = parse_json(read_text(path, schema.files.encoding), path.string());
  if (!json.is_array()) refuse("{} is not a split file, which is a JSON list of games", path.string());
  std::vector<Game> games;
  for (const Json& entry : json) {
    const std::string numbered = fmt::format("{}, game {}", path.string(), games.size() + 1);
    Game game{.id = member_as<std::string>(entry, entry.contains("EG_ID") ? "EG_ID" : "video_name", numbered) + "_" +
                    member_as<std::string>(entry, "Game_ID", numbered),
              .source = path.string()};
    const std::string place = fmt::format("{}, {}", path.string(), game.id);
    read_record(entry, place, game);
    GameLimits limits;
    for (const Json& line : member(entry, "Dialogue", place)) {
      const std::string where = fmt::format("{}, line {}", place, game.line_ids.size() + 1);
      add_line(line, schema, where, game);
      limits.admit(game.table.lines.back(), where);
    }
    if (game.table.lines.empty()) refuse("{}: Dialogue is empty; remove the game", place);
    games.push_back(std::move(game));
  }
  return games;
}

}  // namespace miva
