#include "data/transcript.h"

#include "base/csv.h"
#include "base/error.h"
#include "data/clock.h"
#include "data/labels.h"

namespace miva {
namespace {

std::string game_id(const fs::path& path) {
  std::string stem = path.stem().string();
  for (const std::string_view prefix : {"labeled_ego4d_", "youtube_"}) {
    if (stem.starts_with(prefix) && stem.find("_Game") != std::string::npos) return stem.substr(prefix.size());
  }
  return stem;
}

}  // namespace

Game read_transcript(const fs::path& path, const Schema& schema) {
  const Csv csv = Csv::read(path, {"Speaker", "Line"});
  const auto speaker = csv.column("Speaker");
  const auto text = csv.column("Line");
  const auto time = csv.column("Timestamp");
  const auto veracity = csv.column("Truthfulness");
  const auto strategies = csv.column("true_category");

  Game game{.id = game_id(path), .source = path.string()};
  for (const Csv::Row& row : csv.rows()) {
    const std::string place = csv.place(row);
    if (row[speaker].empty()) refuse("{}: Speaker is empty; name who says the line", place);
    game.table.lines.push_back({.speaker = std::string(row[speaker]),
                                .text = std::string(row[text]),
                                .timestamp = std::string(row[time]),
                                .seconds = parse_timestamp(row[time], place)});
    game.labels.push_back({.veracity = parse_veracity(row[veracity], schema, place + ": Truthfulness"),
                           .strategies = parse_strategies(row[strategies], schema, place + ": true_category")});
  }
  if (game.table.lines.empty()) refuse("{} has a header and no lines; add some, or remove the file", path.string());
  return game;
}

std::string transcript_csv(const Game& game, const Schema& schema) {
  std::string csv = csv_row({"Timestamp", "Speaker", "Line", "true_category", "Truthfulness"});
  for (size_t i = 0; i < game.table.lines.size(); ++i) {
    const Line& line = game.table.lines[i];
    csv += csv_row({line.timestamp, line.speaker, line.text, format_strategies(game.labels[i].strategies, schema),
                    format_veracity(game.labels[i].veracity, schema)});
  }
  return csv;
}

}  // namespace miva
