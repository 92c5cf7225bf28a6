#include "report/sweep_figures.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "eval/eval_set.h"
#include "report/charts.h"
#include "report/table_files.h"

namespace miva {
namespace {

struct Plotted {
  const char* file;
  const char* title;
  const char* figure;
};
constexpr std::array<Plotted, 4> kPlotted = {{{"macro-f1.svg", "Macro-F1, tuned", "veracity.macro_f1"},
                                              {"lie-auc.svg", "Lie AUC", "veracity.lie_auc"},
                                              {"strategy-f1.svg", "Strategy F1", "strategy.avg_f1"},
                                              {"player-auc.svg", "Player AUC", "players.auc"}}};

// One point of the grid, on one set of games.
struct SweepRow {
  std::vector<std::string> settings;
  std::string track;
  std::string scored_on;
  size_t runs = 0;
  Json tuned;
  Json argmax;
};

std::vector<SweepRow> sweep_rows(const Json& sweep) {
  std::vector<SweepRow> rows;
  for (const Json& point : sweep.at("points")) {
    if (point.at("alike") == false) continue;
    const auto add = [&](const std::string& games, const Json& figures, const std::string& prefix) {
      rows.push_back({point.at("settings"), point.at("track"), games, point.at("runs").size(),
                      figures.value(prefix + "tuned", Json::object()),
                      figures.value(prefix + "argmax", Json::object())});
    };
    add(point.at("scored_on"), point, "dev_");
    const Json tests = point.value("tests", Json::object());
    for (const auto& [games, figures] : tests.items()) add(games, figures, "");
  }
  return rows;
}

std::string spread_cell(const Json& figures, const std::string& name) {
  if (!figures.contains(name)) return "-";
  const int digits = name.ends_with("auc") ? 3 : 1;
  const Json& deviation = figures[name]["deviation"];
  return fmt::format("{:.{}f}", figures[name]["mean"].get<double>(), digits) +
         (deviation.is_null() ? "" : fmt::format(" ± {:.{}f}", deviation.get<double>(), digits));
}

TitledTable sweep_table(const std::vector<SweepRow>& rows) {
  Grid grid = {{"Settings", "Track", "Scored on", "Runs", "Macro-F1", "95% interval", "Macro-F1, argmax", "Lie F1",
                "Lie AUC", "Strategy F1", "Player AUC"}};
  for (const auto& [settings, track, scored_on, runs, tuned, argmax] : rows) {
    const auto interval = tuned.value("veracity.macro_f1", Json::object()).value("interval", std::vector<double>());
    grid.push_back({settings.empty() ? "the config" : fmt::format("{}", fmt::join(settings, ", ")), track, scored_on,
                    std::to_string(runs), spread_cell(tuned, "veracity.macro_f1"),
                    interval.empty() ? "-" : fmt::format("{:.1f}", fmt::join(interval, " to ")),
                    spread_cell(argmax, "veracity.macro_f1"), spread_cell(tuned, "veracity.lie_f1"),
                    spread_cell(tuned, "veracity.lie_auc"), spread_cell(tuned, "strategy.avg_f1"),
                    spread_cell(tuned, "players.auc")});
  }
  return {"table", "Each setting, with the standard deviation over seeds. Thresholds are tuned unless it says argmax",
          grid, 3};
}

// The last key of the grid runs across, and each set of games and choice of the other keys is a series.
std::string plot_of(const std::vector<SweepRow>& rows, const char* title, const char* figure) {
  const auto key_of = [](const SweepRow& row) {
    return row.settings.empty() ? "" : row.settings.back().substr(0, row.settings.back().find('='));
  };
  const std::string key = key_of(rows.at(0));
  const bool has_one_key = !key.empty() && std::ranges::count(rows, key, key_of) == std::ssize(rows);
  const bool has_tests = !std::ranges::all_of(rows, is_dev_name, &SweepRow::scored_on);
  std::vector<SweepSeries> series;
  for (const SweepRow& row : rows) {
    if (!row.tuned.contains(figure) || (has_tests && is_dev_name(row.scored_on))) continue;
    const Json& estimate = row.tuned[figure];
    std::vector<std::string> others = row.settings;
    const std::string last = others.empty() ? "the config" : others.back();
    others.resize(std::max<size_t>(1, others.size()));
    others.back() = fmt::format("{}scored on {}{}", row.track == "public" ? "" : row.track + ", ", row.scored_on,
                                estimate.contains("interval") ? " (95% interval)" : "");
    const std::string name = fmt::format("{}", fmt::join(others, ", "));
    auto own = std::ranges::find(series, name, &SweepSeries::name);
    if (own == series.end()) own = series.insert(own, {name});
    const double mean = estimate["mean"];
    const double deviation = estimate["deviation"].is_null() ? 0 : estimate["deviation"].get<double>();
    const auto [low, high] = estimate.value("interval", std::pair{mean - deviation, mean + deviation});
    own->points.push_back({has_one_key ? last.substr(key.size() + 1) : last, mean, low, high});
  }
  return sweep_chart(series, has_one_key ? key : "Settings", title);
}

}  // namespace

std::string sweep_text(const Json& sweep) {
  const std::vector<SweepRow> rows = sweep_rows(sweep);
  const TitledTable table = sweep_table(rows);
  std::string text = markdown_table(table.grid, table.label_columns) + "\n± is the standard deviation over seeds. ";
  text += std::ranges::any_of(rows, is_dev_name, &SweepRow::scored_on)
              ? "Dev also chose the epoch and thresholds, which flatters it.\n"
              : "The held-out folds' answers are pooled, and chose nothing.\n";
  const auto unlike =
      std::ranges::count_if(sweep.at("points"), [](const Json& point) { return point.at("alike") == false; });
  if (unlike > 0)
    text += fmt::format("sweep.json also lists {} earlier settings, of another config, parent, games or release.\n",
                        unlike);
  return text;
}

std::map<std::string, std::string> sweep_figures(const Json& sweep, const std::string& name) {
  const std::vector<SweepRow> rows = sweep_rows(sweep);
  std::map<std::string, std::string> files;
  TitledTable table = ranked(sweep_table(rows));
  table.label = name;
  add_table_files(table, {}, files);
  for (const auto& [file, title, figure] : kPlotted) {
    if (std::string svg = plot_of(rows, title, figure); !svg.empty()) files[file] = std::move(svg);
  }
  return files;
}

std::vector<std::string> sweep_figure_names() {
  std::vector<std::string> names = {"table.md", "table.csv", "table.tex"};
  std::ranges::transform(kPlotted, std::back_inserter(names), &Plotted::file);
  return names;
}

}  // namespace miva
