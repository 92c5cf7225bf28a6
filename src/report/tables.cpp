#include "report/tables.h"

#include <algorithm>

#include "base/text.h"
#include "data/events.h"
#include "data/labels.h"
#include "eval/findings.h"

namespace miva {
namespace {

struct Column {
  std::string title;
  std::string figure;
  bool is_headline = false;  // shown with its spread over seeds and its interval
};

int decimals(const std::string& figure) { return figure.ends_with("auc") ? 3 : 1; }

std::string value_cell(const Summary& summary, const std::string& figure, bool with_spread = false) {
  const auto found = summary.figures.find(figure);
  if (found == summary.figures.end()) return "-";
  const auto& [mean, deviation, interval] = found->second;
  const std::string value = fmt::format("{:.{}f}", mean, decimals(figure));
  return with_spread && deviation ? fmt::format("{} ± {:.{}f}", value, *deviation, decimals(figure)) : value;
}

std::vector<Column> veracity_columns() {
  return {{"Accuracy", "veracity.accuracy"},       {"Binary acc.", "veracity.binary_accuracy"},
          {"Macro-P", "veracity.macro_precision"}, {"Macro-R", "veracity.macro_recall"},
          {"Macro-F1", "veracity.macro_f1", true}, {"Lie F1", "veracity.lie_f1"},
          {"Lie AUC", "veracity.lie_auc"},         {"Calib. error", "veracity.calibration_error"}};
}

Grid systems_table(const std::vector<System>& systems, const std::vector<Column>& columns, bool with_track) {
  Grid grid = {{"System", "Rule", "Sees"}};
  if (with_track) grid[0].emplace_back("Track");
  for (const Column& column : columns) {
    grid[0].push_back(column.title);
    if (column.is_headline) grid[0].emplace_back("95% interval");
  }
  for (const System& system : systems) {
    if (!system.summary.figures.contains(columns.front().figure)) continue;
    grid.push_back({system.name, system.rule, system.sees});
    if (with_track) grid.back().push_back(track_name(system.track));
    for (const Column& column : columns) {
      grid.back().push_back(value_cell(system.summary, column.figure, column.is_headline));
      if (column.is_headline) grid.back().push_back(interval_cell(system.summary, column.figure));
    }
  }
  return grid;
}

Grid findings_grid(const std::vector<System>& systems, const std::vector<Column>& columns) {
  Grid grid = {{"System", "Sees", "Games"}};
  for (const System& system : systems) grid.push_back({system.name, system.sees, std::to_string(system.summary.games)});
  for (const auto& [title, figure, is_headline] : columns) {
    const auto has_it = [&figure = figure](const System& system) { return system.summary.figures.contains(figure); };
    if (std::ranges::none_of(systems, has_it)) continue;
    grid[0].push_back(title);
    if (is_headline) grid[0].emplace_back("95% interval");
    for (size_t row = 1; const System& system : systems) {
      grid[row].push_back(figure_cell(system.summary, figure));
      if (is_headline) grid[row].push_back(interval_cell(system.summary, figure));
      ++row;
    }
  }
  return grid;
}

}  // namespace

std::string interval_cell(const Summary& summary, const std::string& figure) {
  const auto interval = summary.figures.contains(figure) ? summary.figures.at(figure).interval : std::nullopt;
  return interval ? fmt::format("{0:.{2}f} to {1:.{2}f}", interval->first, interval->second, decimals(figure)) : "-";
}

Grid veracity_table(const std::vector<System>& systems, bool with_track) {
  return systems_table(systems, veracity_columns(), with_track);
}

Grid strategies_table(const std::vector<System>& systems, const Schema& schema, bool with_track) {
  std::vector<Column> columns;
  columns.reserve(schema.strategies.size() + 2);
  for (const std::string& strategy : schema.strategies) {
    columns.push_back({std::string(split(strategy, " ").front()), "strategy.f1_" + snake_case(strategy)});
  }
  columns.insert(columns.end(), {{"Avg F1", "strategy.avg_f1", true}, {"Joint acc.", "strategy.joint_accuracy"}});
  return systems_table(systems, columns, with_track);
}

Grid accuracy_by_strategy_table(const std::vector<System>& systems, const Schema& schema) {
  std::vector<std::string> strategies = schema.strategies;
  strategies.emplace_back(kNoStrategy);
  std::vector<Column> columns;
  for (const std::string& strategy : strategies) {
    const std::string figure = "accuracy_by_strategy." + snake_case(strategy);
    if (std::ranges::any_of(systems, [&](const System& system) { return system.summary.figures.contains(figure); }))
      columns.push_back({strategy, figure});
  }
  return columns.size() < 2 ? Grid() : systems_table(systems, columns, /*with_track=*/true);
}

std::string figure_cell(const Summary& summary, const std::string& figure) { return value_cell(summary, figure, true); }

Grid figures_table(const Summary& summary) {
  Grid grid = {{"Figure", "Value", "95% interval"}};
  const auto add = [&](const std::string& title, const std::string& figure) {
    grid.push_back({title, value_cell(summary, figure), interval_cell(summary, figure)});
  };
  for (const Column& column : veracity_columns()) add(column.title, column.figure);
  constexpr std::string_view kEachStrategy = "strategy.f1_";
  for (const auto& [figure, estimate] : summary.figures) {
    if (figure.starts_with(kEachStrategy))
      add("F1 of " + replace_all(figure.substr(kEachStrategy.size()), "_", " "), figure);
  }
  add("Strategies, average F1", "strategy.avg_f1");
  add("Strategies, joint accuracy", "strategy.joint_accuracy");
  return grid;
}

Grid confusion_table(const Summary& summary, const Schema& schema) {
  Grid grid = {{"Gold"}};
  for (size_t gold = 0; gold < schema.classes.size(); ++gold) {
    grid[0].push_back("Said " + schema.classes[gold]);
    grid.push_back({schema.classes[gold]});
    for (const long count : summary.confusion[gold]) grid.back().push_back(std::to_string(count));
  }
  if (std::ranges::any_of(summary.unanswered, std::identity())) {
    grid[0].emplace_back("Unanswered");
    for (size_t row = 1; const long count : summary.unanswered) grid[row++].push_back(std::to_string(count));
  }
  return grid;
}

Grid by_strategy_table(const Summary& summary, const Schema& schema) {
  std::vector<std::string> strategies = schema.strategies;
  strategies.emplace_back(kNoStrategy);
  Grid grid = {{"Gold strategy", "Veracity accuracy"}};
  for (const std::string& strategy : strategies) {
    grid.push_back({strategy, value_cell(summary, "accuracy_by_strategy." + snake_case(strategy))});
  }
  return grid;
}

Grid findings_table(const std::vector<System>& systems, const Schema& schema) {
  std::vector<Column> columns = {{"own-role F1", "claims.own_role_f1", true}};
  for (const std::string& team : schema.teams) {
    const std::string figure = "players." + snake_case(team);
    columns.insert(columns.end(),
                   {{team + " AUC", figure + "_auc", true}, {team + ": top suspect right", figure + "_top"}});
  }
  return findings_grid(systems, columns);
}

Grid suspicion_table(const std::vector<System>& systems) {
  std::vector<Column> columns;
  for (const auto& [title, figure] : {std::pair{"AUC", "auc"}, {"Top", "top"}}) {
    for (size_t quarter = 0; quarter < kQuarters; ++quarter)
      columns.push_back(
          {fmt::format("{} at {}%", title, 100 * (quarter + 1) / kQuarters), figures_after(quarter) + figure});
  }
  Grid grid = findings_grid(systems, columns);
  return grid[0].size() > kSystemColumns ? grid : Grid();
}

}  // namespace miva
