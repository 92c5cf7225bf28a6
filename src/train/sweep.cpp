#include "train/sweep.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/folder_lock.h"
#include "base/grid.h"
#include "base/progress.h"
#include "base/text.h"
#include "data/corpus.h"
#include "eval/summary.h"

namespace miva {
namespace {

constexpr Format kSweepFormat{"miva-sweep", 1};
constexpr size_t kMostRuns = 10000;

using Settings = std::vector<std::string>;

struct Point {
  Settings settings;
  std::vector<TrainRequest> runs;
};

// Every way to take one value of each axis.
std::vector<Settings> cross(const std::vector<std::string>& axes) {
  std::vector<Settings> points = {{}};
  for (const std::string& axis : axes) {
    const size_t equals = axis.find('=');
    if (equals == std::string::npos) refuse("--grid {}: expected KEY=VALUE,VALUE, such as train.epochs=2,3", axis);
    std::vector<Settings> longer;
    for (const Settings& point : points) {
      for (const std::string_view value : split(std::string_view(axis).substr(equals + 1), ",")) {
        longer.emplace_back(point).push_back(fmt::format("{}={}", axis.substr(0, equals), trim(value)));
      }
    }
    if (longer.size() > kMostRuns) refuse("the grid has more than {} points; give fewer values", kMostRuns);
    points = std::move(longer);
  }
  return points;
}

TrainRequest plan_run(const SweepRequest& request, const Settings& point, int seed, int fold) {
  Settings settings = request.settings;
  settings.insert(settings.end(), point.begin(), point.end());
  Settings name = point;
  if (request.folds > 0)
    settings.insert(settings.end(), {fmt::format("data.folds={}", request.folds), fmt::format("data.fold={}", fold)});
  TrainRequest run = request.each;
  run.config = read_config(request.config, settings);
  run.config.seed += seed;
  if (!point.empty()) run.config.name += fmt::format(" ({})", fmt::join(point, ", "));
  if (request.folds > 0) name.push_back(fmt::format("fold={}", fold));
  name.push_back(fmt::format("seed={}", run.config.seed));
  run.out /= file_stem(fmt::format("{}", fmt::join(name, ",")));
  run.resume = !run.overwrite;
  return run;
}

// All configs are read first, so that a slip in the last does not show hours later.
std::vector<Point> plan_sweep(const SweepRequest& request) {
  std::vector<Point> points;
  std::set<fs::path> folders;
  for (const Settings& settings : cross(request.grid)) {
    Point& point = points.emplace_back(settings);
    for (int run = 0; run < request.seeds * std::max(1, request.folds); ++run) {
      point.runs.push_back(plan_run(request, settings, run % request.seeds, (run / request.seeds) + 1));
      if (!folders.insert(point.runs.back().out).second)
        refuse("--grid has {} twice; remove one", fmt::join(settings, ", "));
      if (folders.size() > kMostRuns) refuse("the sweep has more than {} runs; ask for fewer", kMostRuns);
    }
  }
  return points;
}

Json means_and_deviations(const std::vector<Json>& summaries, const char* rule) {
  std::map<std::string, std::vector<double>> samples;
  for (const Json& summary : summaries) {
    for (const auto& [name, value] : summary.at("best").at(rule).items()) samples[name].push_back(value);
  }
  Json json;
  for (const auto& [name, values] : samples) {
    const Estimate estimate = estimate_of(values);
    json[name] = {{"mean", estimate.mean}, {"deviation", estimate.deviation ? Json(*estimate.deviation) : Json()}};
  }
  return json;
}

std::string cell(const Json& figures, const std::string& name) {
  if (!figures.contains(name)) return "-";
  const int decimals = name.ends_with("auc") ? 3 : 1;
  const Json& deviation = figures[name]["deviation"];
  return fmt::format("{:.{}f}", figures[name]["mean"].get<double>(), decimals) +
         (deviation.is_null() ? "" : fmt::format(" ± {:.{}f}", deviation.get<double>(), decimals));
}

}  // namespace

Json sweep(const SweepRequest& request, Ranks& ranks) {
  const std::vector<Point> points = plan_sweep(request);
  const fs::path& out = request.each.out;
  std::optional<FolderLock> lock;
  ranks.leader_only([&] {
    if (fs::exists(out / "provenance.json")) refuse("{} is a run; choose a new folder for --out", out.string());
    lock.emplace(out);
  });
  Json json = format_header(kSweepFormat);
  for (const Point& point : points) {
    std::vector<Json> summaries;
    Json folders = Json::array();
    for (const TrainRequest& run : point.runs) {
      note("{}", run.out.string());
      summaries.push_back(train(run, ranks));
      folders.push_back(run.out.filename().string());
    }
    json["points"].push_back({{"settings", point.settings},
                              {"track", summaries.front()["track"]},
                              {"runs", folders},
                              {"dev_argmax", means_and_deviations(summaries, "dev_argmax")},
                              {"dev_tuned", means_and_deviations(summaries, "dev_tuned")}});
  }
  ranks.leader_only([&] { write_json(out / "sweep.json", json); });
  return json;
}

std::string sweep_text(const Json& sweep) {
  Grid grid = {{"Settings", "Track", "Runs", "Macro-F1", "Macro-F1, argmax", "Lie F1", "Lie AUC", "Strategy F1"}};
  for (const Json& point : sweep.at("points")) {
    const auto settings = point.at("settings").get<Settings>();
    const Json& tuned = point.at("dev_tuned");
    grid.push_back({settings.empty() ? "the config" : fmt::format("{}", fmt::join(settings, ", ")), point.at("track"),
                    std::to_string(point.at("runs").size()), cell(tuned, "veracity.macro_f1"),
                    cell(point.at("dev_argmax"), "veracity.macro_f1"), cell(tuned, "veracity.lie_f1"),
                    cell(tuned, "veracity.lie_auc"), cell(tuned, "strategy.avg_f1")});
  }
  return markdown_table(grid, 2) +
         "\nOn dev, or on each held-out fold, which also chose the epoch and thresholds. ± is the standard deviation "
         "over runs.\n";
}

std::vector<fs::path> expand_sweeps(const std::vector<fs::path>& folders) {
  std::vector<fs::path> runs;
  for (const fs::path& folder : folders) {
    const fs::path path = folder / "sweep.json";
    if (!fs::exists(path)) {
      runs.push_back(folder);
      continue;
    }
    const Json json = read_json(path);
    check_format(json, kSweepFormat, path.string());
    for (const Json& point : member(json, "points", path.string())) {
      for (const std::string& name : member_as<Settings>(point, "runs", path.string())) runs.push_back(folder / name);
    }
  }
  return runs;
}

}  // namespace miva
