#include "data/formats/transcript.h"

#include <algorithm>
#include <cmath>

#include "base/csv.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "data/clock.h"
#include "data/formats/sheet.h"
#include "data/labels.h"
#include "data/limits.h"

namespace miva {
namespace {

std::string game_id(const fs::path& path) {
  std::string stem = path.stem().string();
  for (const std::string_view prefix : {"labeled_ego4d_", "youtube_"}) {
    if (stem.starts_with(prefix) && stem.find("_Game") != std::string::npos) return stem.substr(prefix.size());
  }
  return stem;
}

std::vector<std::string> timestamps(const Csv& sheet, const fs::path& path, const Columns& columns) {
  const auto column = find_column(sheet, columns, &Columns::timestamp);
  std::vector<std::string> cells;
  cells.reserve(sheet.rows().size());
  for (const Csv::Row& row : sheet.rows()) cells.emplace_back(row[column]);
  if (restore_timestamps(cells))
    note("{}: a spreadsheet seems to have rewritten the times, so they are read as MM:SS", path.string());
  return cells;
}

std::string split_named(std::string_view cell, const std::string& place) {
  std::string split = split_of_word(lower(cell));
  if (split.empty() && !cell.empty()) refuse("{}: the split is {}; expected train, dev or test", place, quote(cell));
  return split;
}

// Those of the schema's numbers, or none if the sheet has none of them.
std::vector<std::optional<size_t>> number_columns(const Csv& sheet, const fs::path& path, const Schema& schema) {
  std::vector<std::optional<size_t>> columns;
  for (const std::string& name : schema.numbers) {
    columns.push_back(sheet.column(name));
    if (!columns.back()) note("{} has no column {}, so that number is taken as unknown", path.string(), name);
  }
  if (std::ranges::all_of(columns, std::logical_not())) columns.clear();
  return columns;
}

}  // namespace

double parse_state_number(std::string_view cell, const std::string& what) {
  const std::string unsigned_word = lower(cell.substr(cell.find_first_of("+-") == 0 ? 1 : 0));
  if (is_missing(cell) || unsigned_word == "inf" || unsigned_word == "infinity") return NAN;
  const auto value = parse_number(replace_all(cell.substr(cell.starts_with('+') ? 1 : 0), ",", "."));
  if (!value) refuse("{} is {}; expected a number or an empty cell", what, quote(cell));
  const size_t comma = cell.find(',');
  if (comma != std::string_view::npos && comma + 4 == cell.size() && std::abs(*value) >= 1) {
    refuse("{} is {}, where the comma may mark thousands or decimals; write it with a decimal point, or with nothing",
           what, quote(cell));
  }
  constexpr double kLargest = 1e30;  // beyond it lie only the extremes of a float, which stand for "no data"
  return std::abs(*value) > kLargest ? NAN : *value;
}

std::vector<Game> sheet_games(const Csv& sheet, const fs::path& path, const Schema& schema) {
  const auto column = [&](std::string Columns::* which) { return find_column(sheet, schema.columns, which); };
  const auto speaker = column(&Columns::speaker);
  const auto text = column(&Columns::line);
  const auto veracity = column(&Columns::truthfulness);
  const auto strategies = column(&Columns::strategies);
  const auto game_column = column(&Columns::game);
  const auto split = column(&Columns::split);
  const auto numbers = number_columns(sheet, path, schema);
  const auto times = timestamps(sheet, path, schema.columns);
  const bool true_is_lie = schema.true_is_lie && sheet.column(schema.columns.truthfulness);

  std::vector<Game> games;
  std::map<std::string, std::pair<size_t, GameLimits>> known;
  std::string id = game_id(path);
  for (auto time = times.begin(); const Csv::Row& row : sheet.rows()) {
    const std::string place = sheet.place(row);
    if (!row[game_column].empty()) id = row[game_column];  // merged cells are saved as empty below their first row
    auto& [number, limits] = known.try_emplace(id, games.size(), GameLimits()).first->second;
    if (number == games.size())
      games.push_back({.id = id, .source = path.string(), .split = split_named(row[split], place)});
    Game& game = games[number];
    if (!row[split].empty() && split_named(row[split], place) != game.split) {
      refuse("{}: the game {} is in two splits; keep each game whole, and give different games different names", place,
             quote(id));
    }
    if (row[speaker].empty()) refuse("{}: {} is empty; name who says the line", place, schema.columns.speaker);
    Line line{.speaker = std::string(row[speaker]),
              .text = std::string(row[text]),
              .timestamp = *time,
              .seconds = parse_timestamp(*time, place)};
    ++time;
    for (size_t i = 0; i < numbers.size(); ++i)
      line.numbers.push_back(parse_state_number(row[numbers[i]], place + ": " + schema.numbers[i]));
    limits.admit(line, place);
    game.table.lines.push_back(std::move(line));
    Label label{parse_veracity(row[veracity], schema, place + ": " + (veracity ? sheet.titles()[*veracity] : "")),
                parse_strategies(row[strategies], schema, place + ": " + schema.columns.strategies)};
    if (true_is_lie && is_boolean(row[veracity])) label.veracity = label.veracity == kTruth ? kLie : kTruth;
    game.labels.push_back(std::move(label));
    if (game_column) game.rows.push_back(row.number);
  }
  if (games.empty()) refuse("{} has a header and no lines; add some, or remove the file", path.string());
  if (std::ranges::all_of(sheet.rows(), [&](const Csv::Row& row) { return row[text].empty(); })) {
    refuse("{}: {} is empty in every row; fill it, or name the column of the words under corpus.columns", path.string(),
           schema.columns.line);
  }
  return games;
}

std::vector<Game> read_transcripts(const fs::path& path, const Schema& schema) {
  return sheet_games(read_sheet(path, schema.columns), path, schema);
}

Game read_transcript(const fs::path& path, const Schema& schema) {
  std::vector<Game> games = read_transcripts(path, schema);
  if (games.size() > 1) refuse("{} holds {} games; expected one", path.string(), games.size());
  return std::move(games.front());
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
