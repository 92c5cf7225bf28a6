#include "eval/predictions.h"

#include <algorithm>
#include <ranges>

#include "base/csv.h"
#include "base/error.h"
#include "base/text.h"
#include "data/labels.h"
#include "game/rules.h"

namespace miva {
namespace {

std::string strategy_column(const std::string& strategy) { return "pred_" + snake_case(strategy); }
std::string probability_column(const std::string& name) { return "p_" + snake_case(name); }

std::optional<Strategies> predicted_strategies(const Csv& csv, const Csv::Row& row, const Schema& schema) {
  const auto cell = [&](const std::string& strategy) { return row[csv.column(strategy_column(strategy))]; };
  if (std::ranges::all_of(schema.strategies, is_missing, cell)) return std::nullopt;
  Strategies strategies;
  for (const std::string& strategy : schema.strategies) {
    const std::string word = lower(cell(strategy));
    const bool used = word == "true" || word == "t" || parse_whole(word) == 1;
    if (!used && word != "false" && word != "f" && parse_whole(word) != 0) {
      refuse("{}: {} is {}; expected TRUE or FALSE", csv.place(row), strategy_column(strategy), quote(cell(strategy)));
    }
    strategies.push_back(used);
  }
  return strategies;
}

std::optional<double> probability(const Csv& csv, const Csv::Row& row, const std::string& name) {
  const std::string_view cell = row[csv.column(probability_column(name))];
  if (is_missing(cell)) return std::nullopt;
  const auto value = parse_number(replace_all(cell, ",", "."));
  if (!value || *value < 0 || *value > 1) {
    refuse("{}: {} is {}; expected a number from 0 to 1", csv.place(row), probability_column(name), quote(cell));
  }
  return value;
}

Label read_gold(const Csv& csv, const Csv::Row& row, const Schema& schema) {
  const std::string place = csv.place(row);
  return {parse_veracity(row[csv.column("Truthfulness")], schema, place + ": Truthfulness"),
          parse_strategies(row[csv.column("true_category")], schema,
                           place + (schema.strategies == usual_labels().strategies
                                        ? ": true_category"
                                        : ": true_category, each of whose strategies needs a pred_ column,"))};
}

std::vector<std::string> prediction_cells(const Prediction& prediction, const Schema& schema) {
  std::vector<std::string> cells;
  for (const bool used : prediction.label.strategies.value_or(Strategies()))
    cells.emplace_back(used ? "TRUE" : "FALSE");
  cells.resize(schema.strategies.size());
  cells.insert(cells.end(),
               {format_veracity(prediction.label.veracity, schema), prediction.reasoning, prediction.error});
  const size_t all = cells.size() + schema.classes.size();
  // Significant digits, because lie AUC rests on the ratio of two probabilities that may both be tiny.
  for (const double value : prediction.probabilities) cells.push_back(fmt::format("{:.6g}", value));
  cells.resize(all);
  return cells;
}

Csv open_predictions(const fs::path& path, const Encoding& encoding) {
  return Csv::read(path, {"pred_veracity"}, encoding);
}

// As the file's cells spell it, if any does.
std::string class_of_column(const std::string& column, const Csv& csv) {
  const auto gold = csv.column("Truthfulness");
  const auto said = csv.column("pred_veracity");
  for (const Csv::Row& row : csv.rows()) {
    for (const std::string_view cell : {row[gold], row[said]}) {
      if (snake_case(cell) == column.substr(2)) return std::string(cell);
    }
  }
  return column.substr(2);
}

// For a file without probabilities: two classes if its gold labels are only words such as honest and bluff, and else
// the benchmark's.
std::vector<std::string> classes_in_cells(const Csv& csv) {
  std::vector<std::string> classes(2);
  const auto gold = csv.column("Truthfulness");
  const auto said = csv.column("pred_veracity");
  for (const Csv::Row& row : csv.rows()) {
    if (is_missing(row[csv.column("error")]) && usual_class(row[said]) == kNeutral) return usual_labels().classes;
    if (is_unlabelled(row[gold])) continue;
    const int at = usual_class(row[gold]).value_or(kNeutral);
    if (at == kNeutral || is_boolean(row[gold])) return usual_labels().classes;
    if (classes[at].empty()) classes[at] = row[gold];
  }
  if (classes[kTruth].empty()) classes[kTruth] = "truth";
  if (classes[kLie].empty()) classes[kLie] = "lie";
  return classes;
}

std::vector<std::string> find_classes(const Csv& csv) {
  const std::vector<std::string>& usual = usual_labels().classes;
  std::vector<std::string> columns;
  std::ranges::copy_if(csv.columns(), std::back_inserter(columns),
                       [](const std::string& name) { return name.starts_with("p_"); });
  const bool has_usual = csv.column("p_true") && csv.column("p_false");
  if (has_usual && csv.column("p_neutral")) return usual;
  if (columns.size() < 2 || columns.size() > 3) return classes_in_cells(csv);
  if (has_usual && columns.size() == 2) {
    const auto is_neutral = [&](const Csv::Row& row) {
      return usual_class(row[csv.column("Truthfulness")]) == kNeutral ||
             usual_class(row[csv.column("pred_veracity")]) == kNeutral;
    };
    return {usual.begin(), usual.begin() + (std::ranges::any_of(csv.rows(), is_neutral) ? 3 : 2)};
  }
  for (std::string& name : columns) name = class_of_column(name, csv);
  // Other people's columns come in any order.
  const auto known = [&](int at) { return std::ranges::count(columns, at, usual_class) == 1; };
  if (known(kTruth) && known(kLie))
    std::ranges::stable_sort(columns, {}, [](const std::string& name) { return usual_class(name).value_or(kNeutral); });
  return columns;
}

}  // namespace

// The benchmark's own runners write no probabilities, and a user's copy with a column of notes is theirs.
constexpr OutputKind kPredictionsFile{
    "a file of predictions", [](std::string_view bytes) {
      const std::string_view header = bytes.substr(0, bytes.find('\n'));
      constexpr std::string_view kBeforeProbabilities = "pred_veracity,pred_reasoning,error,";
      const size_t at = header.find(kBeforeProbabilities);
      if (!header.starts_with("game_id,timestamp,speaker,line,true_category,Truthfulness,pred_") ||
          at == std::string_view::npos)
        return false;
      return std::ranges::all_of(split(header.substr(at + kBeforeProbabilities.size()), ","),
                                 [](std::string_view name) { return name.starts_with("p_") || name == "track"; });
    }};

void refuse_to_lose_labels(const OutputFile& out, const std::vector<Game>& games, const Schema& schema) {
  if (out.is_stream() || !fs::exists(out.target()) || fs::is_empty(out.target())) return;
  std::map<std::string_view, std::pair<const Game*, size_t>> next_lines;
  for (const Game& game : games) next_lines[game.id] = {&game, 0};
  const Csv old = open_predictions(out.target(), std::nullopt);
  for (const Csv::Row& row : old.rows()) {
    const auto found = next_lines.find(row[old.column("game_id")]);
    if (found == next_lines.end()) continue;
    const Game& game = *found->second.first;
    const size_t at = found->second.second++;
    if (at >= game.labels.size() || game.table.lines[at].text != row[old.column("line")]) continue;
    const Label& label = game.labels[at];
    const std::string_view veracity = row[old.column("Truthfulness")];
    const bool is_added =
        (!label.veracity && !is_unlabelled(veracity)) ||
        (!label.strategies && !schema.strategies.empty() && !is_unlabelled(row[old.column("true_category")]));
    // If the transcript is the newer file, then that is the one that was corrected.
    const bool is_corrected = usual_class(veracity) && usual_class(veracity) != label.veracity &&
                              fs::last_write_time(out.target()) > fs::last_write_time(game.source);
    if (is_added || is_corrected)
      refuse("{} has a label that the transcript lacks, which would be lost; choose another file", old.place(row));
  }
}

std::vector<Prediction> decide_all(const std::vector<Verdict>& verdicts, const Thresholds& thresholds,
                                   const Schema& schema) {
  std::vector<Prediction> predictions;
  predictions.reserve(verdicts.size());
  for (const Verdict& verdict : verdicts)
    predictions.push_back({decide(verdict, thresholds), calibrated(verdict, thresholds.calibration),
                           reasoning_of(verdict, thresholds, schema), "", verdict.beliefs});
  return predictions;
}

std::vector<size_t> row_order(const std::vector<Game>& games) {
  std::multimap<std::pair<size_t, size_t>, size_t> lines;  // by file and row
  std::map<std::string, size_t> files;
  for (const Game& game : games) {
    const size_t file = files.emplace(game.source, files.size()).first->second;
    for (size_t i = 0; i < game.table.lines.size(); ++i)
      lines.emplace(std::pair{file, game.rows.empty() ? 0 : game.rows[i]}, lines.size());
  }
  std::vector<size_t> order;
  std::ranges::copy(lines | std::views::values, std::back_inserter(order));
  return order;
}

Grid predictions_grid(const std::vector<Game>& games, const std::vector<Prediction>& predictions, const Schema& schema,
                      Track track) {
  std::vector<std::string> cells = {"game_id", "timestamp", "speaker", "line", "true_category", "Truthfulness"};
  std::ranges::transform(schema.strategies, std::back_inserter(cells), strategy_column);
  cells.insert(cells.end(), {"pred_veracity", "pred_reasoning", "error"});
  std::ranges::transform(schema.classes, std::back_inserter(cells), probability_column);
  if (track != Track::kPublic) cells.emplace_back("track");
  Grid grid = {cells};

  Grid rows;
  for (auto prediction = predictions.begin(); const Game& game : games) {
    for (size_t i = 0; i < game.table.lines.size(); ++i) {
      const Line& line = game.table.lines[i];
      cells = {game.id,
               line.timestamp,
               line.speaker,
               line.text,
               format_strategies(game.labels[i].strategies, schema),
               format_veracity(game.labels[i].veracity, schema)};
      std::ranges::move(prediction_cells(*prediction++, schema), std::back_inserter(cells));
      if (track != Track::kPublic) cells.push_back(track_name(track));
      rows.push_back(cells);
    }
  }
  for (const size_t line : row_order(games)) grid.push_back(std::move(rows[line]));
  return grid;
}

std::string predictions_csv(const std::vector<Game>& games, const std::vector<Prediction>& predictions,
                            const Schema& schema, Track track) {
  return csv_text(predictions_grid(games, predictions, schema, track));
}

Schema predictions_schema(const fs::path& path, const std::string& encoding) {
  const Csv csv = open_predictions(path, encoding);
  Schema schema = default_rules().schema;
  schema.files.encoding = encoding;
  schema.classes = find_classes(csv);
  const auto has_column = [&](const std::string& strategy) {
    return csv.column(strategy_column(strategy)).has_value();
  };
  if (std::ranges::all_of(schema.strategies, has_column)) return schema;
  std::vector<std::string> own;
  bool is_before_veracity = true;
  for (const std::string& column : csv.columns()) {
    if (column == "pred_veracity") is_before_veracity = false;
    const bool is_usual = std::ranges::count(schema.strategies, column, strategy_column) > 0;
    if (is_usual || (is_before_veracity && column.starts_with("pred_") && column != "pred_reasoning"))
      own.push_back(replace_all(column.substr(5), "_", " "));
  }
  if (!own.empty() || schema.classes != usual_labels().classes) schema.strategies = own;
  return schema;
}

Prediction read_prediction(const Csv& csv, const Csv::Row& row, const Schema& schema) {
  Prediction prediction{.reasoning = std::string(row[csv.column("pred_reasoning")]),
                        .error = std::string(row[csv.column("error")])};
  if (is_missing(prediction.error)) prediction.error.clear();  // R writes NA for none
  if (!prediction.error.empty()) return prediction;
  prediction.label = {parse_veracity(row[csv.column("pred_veracity")], schema, csv.place(row) + ": pred_veracity"),
                      predicted_strategies(csv, row, schema)};
  for (const std::string& name : schema.classes) {
    if (const auto value = probability(csv, row, name)) prediction.probabilities.push_back(*value);
  }
  if (prediction.probabilities.size() != schema.classes.size()) prediction.probabilities.clear();
  if (!csv.column("pred_veracity") && !prediction.probabilities.empty())
    prediction.label.veracity = std::ranges::max_element(prediction.probabilities) - prediction.probabilities.begin();
  if (!prediction.label.veracity) {
    refuse("{}: pred_veracity has no answer; give {}, or say why not under error", csv.place(row),
           one_of(schema.classes));
  }
  return prediction;
}

Predictions read_predictions(const fs::path& path, const Schema& schema) {
  const Csv csv = open_predictions(path, schema.files.encoding);
  Predictions predictions;
  std::map<std::string_view, size_t> numbers;
  std::vector<std::vector<Prediction>> by_game;
  for (const Csv::Row& row : csv.rows()) {
    const auto cell = [&](const char* column) { return std::string(row[csv.column(column)]); };
    const size_t number = numbers.emplace(row[csv.column("game_id")], numbers.size()).first->second;
    if (number == by_game.size()) predictions.games.push_back({.id = cell("game_id"), .source = path.string()});
    by_game.resize(predictions.games.size());
    predictions.games[number].table.lines.push_back({cell("speaker"), cell("line"), cell("timestamp")});
    predictions.games[number].labels.push_back(read_gold(csv, row, schema));
    by_game[number].push_back(read_prediction(csv, row, schema));

    predictions.track = std::max(predictions.track, track_named(lower(cell("track"))));
  }
  for (auto& lines : by_game) std::ranges::move(lines, std::back_inserter(predictions.lines));
  if (std::ranges::none_of(predictions.lines, &std::string::empty, &Prediction::error))
    refuse("{} has no row to score; every one has an error", path.string());
  return predictions;
}

Answers make_answers(const std::vector<Game>& games, const std::vector<Prediction>& predictions) {
  Answers answers;
  for (size_t game = 0; game < games.size(); ++game) {
    for (const Label& gold : games[game].labels) {
      const Prediction& said = predictions.at(answers.size());
      answers.push_back(said.error.empty() ? Answer{game, gold, said.label, said.probabilities} : Answer{game, gold});
    }
  }
  return answers;
}

Answers answered_only(const Answers& answers) {
  const bool says_strategies =
      std::ranges::any_of(answers, [](const Answer& answer) { return answer.predicted.strategies.has_value(); });
  Answers answered = answers;
  for (Answer& answer : answered) {
    if (!answer.predicted.veracity && (answer.gold.veracity || says_strategies)) answer.gold = {};
    if (says_strategies && !answer.predicted.strategies) answer.gold.strategies.reset();
  }
  return answered;
}

size_t count_unanswered_lines(const Answers& answers) {
  size_t count = 0;
  for (size_t at = 0; const Answer& answer : answered_only(answers)) count += answer.gold != answers[at++].gold ? 1 : 0;
  return count;
}

}  // namespace miva
