#include "eval/predictions.h"

#include <algorithm>

#include "base/csv.h"
#include "base/error.h"
#include "base/text.h"
#include "data/labels.h"

namespace miva {
namespace {

std::string strategy_column(const std::string& strategy) { return "pred_" + snake_case(strategy); }
std::string probability_column(const std::string& name) { return "p_" + snake_case(name); }

std::optional<Strategies> predicted_strategies(const Csv& csv, const Csv::Row& row, const Schema& schema) {
  const auto cell = [&](const std::string& strategy) { return row[csv.column(strategy_column(strategy))]; };
  if (std::ranges::all_of(schema.strategies, &std::string_view::empty, cell)) return std::nullopt;
  Strategies strategies;
  for (const std::string& strategy : schema.strategies) {
    const std::string word = lower(cell(strategy));
    const bool used = word == "true" || word == "t" || word == "1";
    if (!used && word != "false" && word != "f" && word != "0") {
      refuse("{}: {} is {}; expected TRUE or FALSE", csv.place(row), strategy_column(strategy), quote(cell(strategy)));
    }
    strategies.push_back(used);
  }
  return strategies;
}

std::optional<double> probability(const Csv& csv, const Csv::Row& row, const std::string& name) {
  const std::string_view cell = row[csv.column(probability_column(name))];
  if (cell.empty()) return std::nullopt;
  const auto value = parse_number(replace_all(cell, ",", "."));
  if (!value || *value < 0 || *value > 1) {
    refuse("{}: {} is {}; expected a number from 0 to 1", csv.place(row), probability_column(name), quote(cell));
  }
  return value;
}

Answer read_answer(const Csv& csv, const Csv::Row& row, const Schema& schema) {
  const std::string place = csv.place(row);
  Answer answer{.gold = {parse_veracity(row[csv.column("Truthfulness")], schema, place + ": Truthfulness"),
                         parse_strategies(row[csv.column("true_category")], schema, place + ": true_category")},
                .predicted = {parse_veracity(row[csv.column("pred_veracity")], schema, place + ": pred_veracity"),
                              predicted_strategies(csv, row, schema)}};
  if (!answer.predicted.veracity) {
    refuse("{}: pred_veracity has no answer; give {}, or say why not under error", place, one_of(schema.classes));
  }
  for (const std::string& name : schema.classes) {
    if (const auto value = probability(csv, row, name)) answer.probabilities.push_back(*value);
  }
  if (answer.probabilities.size() != schema.classes.size()) answer.probabilities.clear();
  return answer;
}

}  // namespace

std::string predictions_csv(const std::vector<Game>& games, const std::vector<Verdict>& verdicts,
                            const ModelSpec& spec) {
  const Schema& schema = spec.schema;
  std::vector<std::string> cells = {"game_id", "timestamp", "speaker", "line", "true_category", "Truthfulness"};
  std::ranges::transform(schema.strategies, std::back_inserter(cells), strategy_column);
  cells.insert(cells.end(), {"pred_veracity", "pred_reasoning", "error"});
  std::ranges::transform(schema.classes, std::back_inserter(cells), probability_column);
  if (spec.options.is_oracle()) cells.emplace_back("track");
  std::string csv = csv_row(cells);

  auto verdict = verdicts.begin();
  for (const Game& game : games) {
    for (size_t i = 0; i < game.table.lines.size(); ++i, ++verdict) {
      const Line& line = game.table.lines[i];
      const Label predicted = decide(*verdict, spec.thresholds);
      cells = {game.id,
               line.timestamp,
               line.speaker,
               line.text,
               format_strategies(game.labels[i].strategies, schema),
               format_veracity(game.labels[i].veracity, schema)};
      for (const bool used : predicted.strategies.value_or(Strategies())) cells.emplace_back(used ? "TRUE" : "FALSE");
      cells.insert(cells.end(), {format_veracity(predicted.veracity, schema), verdict->reasoning, ""});
      // Significant digits, because lie AUC rests on the ratio of two probabilities that may both be tiny.
      for (const double value : calibrated(*verdict, spec.thresholds.calibration))
        cells.push_back(fmt::format("{:.6g}", value));
      if (spec.options.is_oracle()) cells.emplace_back("oracle");
      csv += csv_row(cells);
    }
  }
  return csv;
}

Predictions read_predictions(const fs::path& path, const Schema& schema) {
  const Csv csv = Csv::read(path, {"Truthfulness", "pred_veracity"});
  Predictions predictions;
  std::map<std::string_view, size_t> games;
  for (const Csv::Row& row : csv.rows()) {
    if (!row[csv.column("error")].empty()) {
      ++predictions.errors;
      continue;
    }
    if (lower(row[csv.column("track")]) == "oracle") predictions.track = "oracle";
    predictions.answers.push_back(read_answer(csv, row, schema));
    predictions.answers.back().game = games.emplace(row[csv.column("game_id")], games.size()).first->second;
  }
  if (std::ranges::none_of(predictions.answers, [](const Answer& answer) { return answer.gold != Label(); })) {
    refuse("{} has no row to score; each needs a gold label under Truthfulness and an empty error", path.string());
  }
  return predictions;
}

}  // namespace miva
