#include "report/comparison.h"

#include <algorithm>
#include <map>

#include "report/published.h"
#include "report/tables.h"

namespace miva {
namespace {

std::string findings_text(const SplitResults& split, const Schema& schema) {
  if (split.findings.empty()) return split.systems.empty() ? "These games have no labels to score.\n\n" : "";
  std::string text = fmt::format("Claims, and players as of each game's end:\n\n{}\n",
                                 markdown_table(findings_table(split.findings, schema), 2));
  if (const Grid table = suspicion_table(split.findings); !table.empty())
    text += fmt::format("The main suspects, after each quarter of the lines:\n\n{}\n", markdown_table(table, 2));
  return text;
}

std::string split_text(const SplitResults& split, const Comparison& comparison) {
  const std::string caveat = split.caveat.empty() ? "" : split.caveat + "\n\n";
  if (split.systems.empty())
    return fmt::format("## {}: {} games\n\n{}{}", split.name, split.games, caveat,
                       findings_text(split, comparison.schema));
  std::vector<System> systems = published_systems(split.corpus);
  const bool published = !systems.empty();
  systems.insert(systems.end(), split.systems.begin(), split.systems.end());
  const System& last = systems.back();
  std::string text =
      fmt::format("## {}{}: {} {}games, {} labelled lines\n\n{}", split.name, published ? " test" : "",
                  last.summary.games, comparison.simulated ? "simulated " : "", last.summary.lines, caveat);
  if (const Grid table = strategies_table(systems, comparison.schema); table.size() > 1) {
    text += fmt::format("Strategies, F1{}:\n\n{}\n", published ? " (the paper's Table 2)" : "",
                        markdown_table(table, kSystemColumns));
  }
  text += fmt::format("Veracity{}:\n\n{}\n", published ? " (the paper's Table 3)" : "",
                      markdown_table(veracity_table(systems), kSystemColumns));
  text += findings_text(split, comparison.schema);
  return text + fmt::format("{}, {}{}:\n\n{}\n{}\n", last.name, last.rule,
                            last.summary.seeds > 1 ? ", all seeds together" : "",
                            markdown_table(confusion_table(last.summary, comparison.schema)),
                            markdown_table(by_strategy_table(last.summary, comparison.schema)));
}

// For a split that has `earlier` namesakes.
std::string distinct_name(const std::string& name, int earlier) {
  return earlier == 0 ? name : fmt::format("other {}{}", name, earlier > 1 ? fmt::format(" ({})", earlier) : "");
}

std::string first_cell(const std::vector<std::string>& row) { return row[0]; }

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  std::string text;
  for (const SplitResults& split : comparison.splits) text += split_text(split, comparison);
  text +=
      "In percent, except AUC. Intervals are by the jackknife over games; ± is the standard deviation over seeds.\n";
  if (comparison.simulated) {
    text +=
        "These games are simulated, so the figures say nothing about real players. For the real thing, run `make "
        "benchmark`.\n";
  }
  return text;
}

std::string comparison_digest(const Comparison& comparison) {
  Grid grid = {{"System", "Track"}};
  const auto cell = [&](const System& system, const std::string& title) -> std::string& {
    const size_t column = std::ranges::find(grid[0], title) - grid[0].begin();
    if (column == grid[0].size()) grid[0].push_back(title);
    auto row = std::ranges::find(grid, system.name, first_cell);
    if (row == grid.end()) row = grid.insert(row, std::vector{system.name, track_name(system.track)});
    row->resize(std::max(row->size(), column + 1), "-");
    return (*row)[column];
  };
  std::map<std::string, int> namesakes;
  for (const SplitResults& split : comparison.splits) {
    const int earlier = namesakes[split.name]++;
    const std::string name = distinct_name(split.name, earlier);
    std::vector<System> shown = split.systems;
    std::erase_if(shown, [](const System& system) {
      return system.rule == "argmax" || system.sees == "nothing" || system.rule.ends_with(kAsBenchmarkScores);
    });
    for (System system : shown) {
      // One LLM may be there in several settings.
      if (system.rule != "tuned" && std::ranges::count(shown, system.name, &System::name) > 1)
        system.name += fmt::format(" ({}, {})", system.sees, system.rule);
      cell(system, name + " macro-F1") = figure_cell(system.summary, "veracity.macro_f1");
      cell(system, name + " lie AUC") = figure_cell(system.summary, "veracity.lie_auc");
      if (is_dev_name(split.name) || split.name == "cross-validation")
        cell(system, name + " strategy F1") = figure_cell(system.summary, "strategy.avg_f1");
    }
    for (const auto& [title, figure] :
         {std::pair{"own-role F1", "claims.own_role_f1"}, {"player AUC", "players.auc"}}) {
      for (const System& system : split.findings) {
        const bool has_row = split.systems.empty() || std::ranges::count(grid, system.name, first_cell) > 0;
        if (has_row && system.summary.figures.contains(figure))
          cell(system, fmt::format("{} {}", name, title)) = figure_cell(system.summary, figure);
      }
    }
  }
  return markdown_table(grid, 2) + "\nRuns are scored with their tuned thresholds." +
         (comparison.simulated ? " These games are simulated.\n" : "\n");
}

Json comparison_json(const Comparison& comparison) {
  Json json = format_header({"miva-comparison", 1});
  json["simulated"] = comparison.simulated;
  for (const SplitResults& split : comparison.splits) {
    for (const System& system : split.systems) {
      Json row = {{"split", split.name},
                  {"system", system.name},
                  {"rule", system.rule},
                  {"sees", system.sees},
                  {"track", track_name(system.track)}};
      row["metrics"] = metrics_json(system.summary, comparison.schema);
      json["results"].push_back(row);
    }
    for (const System& system : split.findings) {
      json["findings"].push_back({{"split", split.name},
                                  {"system", system.name},
                                  {"track", track_name(system.track)},
                                  {"n_games", system.summary.games},
                                  {"metrics", figures_json(system.summary)}});
    }
  }
  return json;
}

}  // namespace miva
