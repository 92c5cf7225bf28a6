#include "train/sweep.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/progress.h"
#include "base/text.h"
#include "data/corpus.h"
#include "data/teams.h"
#include "eval/summary.h"
#include "infer/evaluation.h"
#include "models/encoders/pretrained.h"
#include "report/sweep_figures.h"
#include "runs/modality_sources.h"
#include "runs/provenance.h"
#include "runs/sweep_folder.h"
#include "train/idle_keys.h"
#include "train/inherit.h"
#include "train/training_games.h"

namespace miva {
namespace {

constexpr size_t kMostRuns = 10000;

using Settings = std::vector<std::string>;

struct GridPoint {
  Settings settings;
  std::vector<TrainRequest> runs;
};

// Every way to take one value of each axis.
std::vector<Settings> cross(const std::vector<std::string>& axes) {
  std::vector<Settings> points = {{}};
  std::set<std::string> keys;
  for (const std::string& axis : axes) {
    const size_t equals = axis.find('=');
    if (equals == std::string::npos) refuse("--grid {}: expected KEY=VALUE,VALUE, such as train.epochs=2,3", axis);
    if (!keys.insert(axis.substr(0, equals)).second)
      refuse("--grid has {} twice; list all its values in one", axis.substr(0, equals));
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
  if (request.seeds > 1 &&
      std::ranges::any_of(point, [](const std::string& setting) { return setting.starts_with("seed="); }))
    refuse("--grid seed and --seeds would count a seed twice; leave one out");
  Settings name = point;
  for (const std::string& setting : settings) {
    if (request.folds > 0 && setting.starts_with("data.fold"))
      refuse("{} has no effect beside --folds; leave one out", setting);
  }
  if (request.folds > 0)
    settings.insert(settings.end(), {fmt::format("data.folds={}", request.folds), fmt::format("data.fold={}", fold)});
  TrainRequest run = request.each;
  run.config = read_config(request.config, settings);
  run.set_data(request.data);
  inherit_video_settings(run.config, run.init, run.video);
  run.config.seed += seed;
  if (!point.empty()) run.config.name += fmt::format(" ({})", fmt::join(point, ", "));
  if (request.folds > 0) name.push_back(fmt::format("fold={}", fold));
  name.push_back(fmt::format("seed={}", run.config.seed));
  run.out /= file_stem(fmt::format("{}", fmt::join(name, ",")));
  run.resume = true;
  run.overwrite = false;
  refuse_idle_keys(run);
  return run;
}

// All configs are read first, so that a slip in the last does not show hours later.
std::vector<GridPoint> plan_sweep(const SweepRequest& request) {
  std::vector<GridPoint> points;
  std::set<fs::path> folders;
  for (const Settings& settings : cross(request.grid)) {
    GridPoint& point = points.emplace_back(settings);
    for (int run = 0; run < request.seeds * std::max(1, request.folds); ++run) {
      point.runs.push_back(plan_run(request, settings, run % request.seeds, (run / request.seeds) + 1));
      if (!folders.insert(point.runs.back().out).second)
        refuse("--grid has {} twice; remove one", fmt::join(settings, ", "));
      if (folders.size() > kMostRuns) refuse("the sweep has more than {} runs; ask for fewer", kMostRuns);
    }
  }
  return points;
}

[[noreturn]] void refuse_unlabelled(const std::string& games) {
  refuse("{} has no labels that these runs can be scored on; add some, or leave it out", games);
}

// Likewise the games that are scored once all the runs have finished.
void check_test_games(const SweepRequest& request, const TrainRequest& run, Device device) {
  const bool resumes = !request.each.overwrite && fs::exists(run.out / "provenance.json");
  const TrainingGames games =
      load_training_games(run, resumes ? std::optional(read_run(run.out)) : std::nullopt, device, /*extracts=*/true);
  const Splits& splits = games.splits;
  if (request.scores_tests && splits.tests.empty())
    refuse("--test has no effect, since these runs have no test games; leave it out, or name some with --test-on");
  const Schema schema = run.init
                            ? schema_after(load_model(*run.init)->spec.schema, splits.schema, run.config, splits.train)
                            : splits.schema;
  std::vector<TestSet> tests = read_other_games(request.test_on, schema, games.lineage);
  if (request.scores_tests) tests.insert(tests.end(), splits.tests.begin(), splits.tests.end());
  for (const TestSet& test : tests) {
    if (!labels_lines_or_players(test.games)) refuse_unlabelled(test.name);
  }
}

Json describe_estimate(const Estimate& estimate) {
  Json json = {{"mean", estimate.mean}, {"deviation", estimate.deviation ? Json(*estimate.deviation) : Json()}};
  if (estimate.interval) json["interval"] = *estimate.interval;
  return json;
}

Json dev_figures(const std::vector<fs::path>& runs, const Config& config) {
  Json json = {{"scored_on", dev_name(config.data.train_on)}};
  std::vector<Json> best;
  best.reserve(runs.size());
  for (const fs::path& run : runs) best.push_back(read_json(run / "summary.json").at("best"));
  for (const char* rule : {"dev_argmax", "dev_tuned"}) {
    std::map<std::string, std::vector<double>> samples;
    for (const Json& epoch : best) {
      for (const auto& [name, value] : epoch.at(rule).items()) samples[name].push_back(value);
    }
    for (const auto& [name, values] : samples) json[rule][name] = describe_estimate(estimate_of(values));
  }
  return json;
}

Json pooled_figures(const std::vector<fs::path>& runs, const TrainRequest& request, Device device) {
  const EvalSet pooled =
      predict_eval_sets(
          {.runs = runs, .data = request.data, .dev_only = true, .sources = {.video = {.device = device}}})
          .at(0);
  const std::vector<System> systems = systems_of(pooled.submissions.at(0), pooled.games, pooled.schema);
  Json json = {{"scored_on", pooled.name}};
  for (const System& system : systems) {
    for (const auto& [name, estimate] : system.summary.figures)
      json["dev_" + system.rule][name] = describe_estimate(estimate);
  }
  if (const std::vector<System> findings = findings_systems(pooled); !findings.empty()) {
    for (const auto& [name, estimate] : findings.front().summary.figures)
      json["dev_tuned"][name] = describe_estimate(estimate);
  }
  return json;
}

// Each run counts as a seed, also where the runs are folds.
void add_test_figures(const EvalRequest& request, Json& tests) {
  for (EvalSet& eval_set : predict_eval_sets(request)) {
    if (eval_set.is_pooled || (is_dev_name(eval_set.name) && request.games.empty())) continue;
    Submission all{.rule = "tuned"};
    for (Submission& submission : eval_set.submissions) {
      std::ranges::move(submission.seeds, std::back_inserter(all.seeds));
      std::ranges::move(submission.argmax, std::back_inserter(all.argmax));
      std::ranges::move(submission.findings, std::back_inserter(all.findings));
    }
    eval_set.submissions = {all};
    const SplitResults results = results_of(eval_set);
    const auto add = [&](const std::string& rule, const System& system) {
      for (const auto& [name, estimate] : system.summary.figures)
        tests[eval_set.name][rule][name] = describe_estimate(estimate);
    };
    for (const System& system : results.systems) {
      if (system.sees != "nothing") add(system.rule, system);
    }
    if (!results.findings.empty()) add("tuned", results.findings.front());
    if (!tests.contains(eval_set.name)) refuse_unlabelled(eval_set.name);
  }
}

// What the points of one table must share: all but the grid and the seed.
std::string base_of(const SweepRequest& request, const RunRecord& record) {
  Config config = layer_config(request.config, request.settings);
  config.seed = 0;
  return Digest()
      .add(json_text(recipe_json(config)))
      .add(std::to_string(request.folds))
      .add(record.sources.parent)
      .add(record.games)
      .hex();
}

// Downloads the encoders and extracts the features, which the ranks would otherwise all do at once.
void prepare_for_all(const std::vector<GridPoint>& points, Device device) {
  std::set<std::string> encoders = {""};
  for (const GridPoint& point : points) {
    const TrainRequest& run = point.runs.front();
    if (!run.init && encoders.insert(run.config.encoder.name).second) load_pretrained(run.config.encoder.name);
    if (run.video.videos) load_training_games(run, std::nullopt, device, /*extracts=*/true);
  }
}

// One run is too little work for one GPU, let alone for several, so each rank trains whole runs of its own.
void train_all(const std::vector<GridPoint>& points, const fs::path& out, Ranks& ranks) {
  std::vector<TrainRequest> runs;
  for (const GridPoint& point : points) runs.insert(runs.end(), point.runs.begin(), point.runs.end());
  if (std::cmp_less(runs.size(), ranks.count()))
    note("warning: there are {} runs for {} ranks, so some will idle; ask for more seeds", runs.size(), ranks.count());
  if (ranks.count() > 1) ranks.leader_only([&] { prepare_for_all(points, ranks.device()); });
  // Between runs too: a rank that a signal ended would take the others with it before they had saved.
  const auto signals = catch_signals();
  ranks.share_out(runs.size(), [&](size_t task) {
    stop_if_asked();
    TrainRequest& run = runs[task];
    run.out = out / run.out.filename();
    const std::string where = ranks.count() > 1 ? fmt::format(", by rank {}", ranks.rank()) : "";
    if (context().note) context().note(printable(run.out.string() + where));  // even from a quiet rank
    Ranks alone({}, ranks.device());
    train(run, alone);
  });
}

Json describe_point(const SweepRequest& request, const GridPoint& point, const fs::path& out, Device device) {
  Json result = {
      {"settings", point.settings}, {"track", track_name(point.runs.front().config.model.track)}, {"alike", true}};
  std::vector<fs::path> runs;
  for (const TrainRequest& run : point.runs) {
    result["runs"].push_back(run.out.filename().string());
    runs.push_back(out / run.out.filename());
  }
  const RunRecord record = read_run(runs.front());
  result["base"] = base_of(request, record);
  result.update(record.is_fold() ? pooled_figures(runs, point.runs.front(), device) : dev_figures(runs, record.config));
  const ModalitySources sources{.video = {.device = device}};
  if (request.scores_tests)
    add_test_figures({.runs = runs, .data = point.runs.front().data, .sources = sources}, result["tests"]);
  if (!request.test_on.empty())
    add_test_figures({.runs = runs, .sources = sources, .games = request.test_on}, result["tests"]);
  return result;
}

}  // namespace

Json sweep(const SweepRequest& request, Ranks& ranks) {
  const std::vector<GridPoint> points = plan_sweep(request);
  if (request.scores_tests || !request.test_on.empty()) {
    ranks.leader_only([&] {
      for (const GridPoint& point : points) check_test_games(request, point.runs.front(), ranks.device());
    });
  }
  std::vector<std::string> names;
  for (const GridPoint& point : points) {
    for (const TrainRequest& run : point.runs) names.push_back(run.out.filename());
  }
  std::optional<SweepFolder> folder;
  ranks.leader_only([&] { folder.emplace(request.each.out, names, request.each.overwrite); });
  const fs::path out = ranks.gather(folder ? folder->path().string() : "").front();

  train_all(points, out, ranks);
  Json json;
  ranks.leader_only([&] {
    Json results = Json::array();
    for (const GridPoint& point : points) results.push_back(describe_point(request, point, out, ranks.device()));
    if (folder) json = folder->finish(results);
    const OutputFolder figures(request.each.out / "figures", sweep_figure_names());
    for (const auto& [name, content] : sweep_figures(json, lower(plain_name(request.each.out))))
      write_file(figures.draft() / name, content);
    figures.commit();
  });
  return json;
}

}  // namespace miva
