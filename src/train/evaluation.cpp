#include "train/evaluation.h"

#include <algorithm>

#include "base/progress.h"
#include "base/text.h"
#include "infer/predictor.h"
#include "train/run_folder.h"
#include "train/sources.h"

namespace miva {
namespace {

// A fine-tuned run is another system than one from scratch. Its seeds may each start from a run of their own.
Json recipe_of(RunRecord record) {
  record.config.seed = 0;
  return {recipe_json(record.config), record.init.has_value()};
}

bool has_video(const std::vector<Game>& games) {
  return std::ranges::any_of(games, [](const Game& game) {
    return std::ranges::any_of(game.table.lines,
                               [](const Line& line) { return !line.face.empty() || !line.body.empty(); });
  });
}

Splits splits_of(const fs::path& run, const RunRecord& record, const std::optional<fs::path>& given) {
  // A run that has moved to another machine may no longer find its benchmark where it was.
  const bool moved = record.data && !fs::exists(*record.data) && record.config.data.source == "benchmark";
  std::optional<fs::path> folder = moved ? default_data_folder() : record.data;
  if (given && record.data) folder = given;
  if (given && !record.data)
    note("{} was trained on games simulated from its config, so --data is not used", run.string());
  if (!record.finished) note("{} did not finish training; this is its best epoch so far", run.string());
  Splits splits = load_splits(record.config, folder);
  if (games_fingerprint(splits.dev) != record.dev_fingerprint) {
    refuse(
        "the dev games in {} are not those that {} was chosen on, so its test games may have been trained on; point "
        "--data at its own data, or use `miva predict` and `miva score` for other games",
        folder.value_or("the simulation").string(), run.string());
  }
  return splits;
}

// Videos are often deleted once their features are extracted.
VideoSource still_there(VideoSource source) {
  if (source.videos && !fs::exists(*source.videos)) source.videos.reset();
  return source;
}

Contest& contest_for(const TestSet& split, const Splits& splits, const Config& config, std::vector<Contest>& contests) {
  const std::string fingerprint = games_fingerprint(split.games);
  const auto found = std::ranges::find_if(contests, [&](const Contest& contest) {
    return contest.name == split.name && games_fingerprint(contest.games) == fingerprint;
  });
  if (found != contests.end()) return *found;
  const bool is_benchmark = config.data.source == "benchmark";
  return contests.emplace_back(split.name, splits.schema, split.games, splits.simulated, is_benchmark,
                               is_benchmark && split.name != "dev" ? split.name : "");
}

void enter(const fs::path& run, const RunRecord& record, const Predictor& predictor, const TestSet& split,
           Contest& contest) {
  const ModelSpec& spec = predictor.spec();
  auto entrant = std::ranges::find(contest.entrants, recipe_of(record), &Entrant::recipe);
  if (entrant == contest.entrants.end()) {
    const std::string name = record.config.name + (record.init ? ", fine-tuned" : "");
    const bool taken = std::ranges::find(contest.entrants, name, &Entrant::name) != contest.entrants.end();
    entrant = contest.entrants.insert(entrant, {.name = taken ? run.string() : name,
                                                .rule = "tuned",
                                                .sees = what_it_sees(spec, has_video(split.games)),
                                                .track = spec.options.track,
                                                .recipe = recipe_of(record)});
  }
  if (!contest.habits) contest.habits = spec.habits;
  const std::vector<Verdict> verdicts = predictor.predict(split.games);
  entrant->argmax.push_back(decide_all(verdicts, {}));
  entrant->seeds.push_back(decide_all(verdicts, spec.thresholds));
}

}  // namespace

std::vector<Contest> hold_contests(const std::vector<fs::path>& runs, const std::optional<fs::path>& data,
                                   bool dev_only, const VideoSource& video) {
  std::vector<Contest> contests;
  Progress progress("scoring");
  for (size_t i = 0; i < runs.size(); ++i) {
    const RunRecord record = read_run(runs[i]);
    const Predictor predictor(runs[i], record.config.caches_line_vectors(), video.device);
    Splits splits = splits_of(runs[i], record, data);
    if (dev_only) splits.tests.clear();
    splits.tests.insert(splits.tests.begin(), {"dev", std::move(splits.dev)});
    for (TestSet& split : splits.tests) {
      Contest& contest = contest_for(split, splits, record.config, contests);
      if (predictor.spec().video)
        add_video(split.games, split.name, video ? video : still_there(record.video), predictor.spec());
      enter(runs[i], record, predictor, split, contest);
    }
    progress.update(static_cast<double>(i + 1) / static_cast<double>(runs.size()));
  }
  return contests;
}

std::vector<Curve> read_curves(const std::vector<fs::path>& runs) {
  std::vector<Curve> curves;
  for (const fs::path& run : runs) {
    const RunRecord record = read_run(run);
    const Config& config = record.config;
    Curve& curve = curves.emplace_back(config.name + (record.init ? ", fine-tuned" : "") +
                                       (config.model.is_oracle() ? " (oracle)" : ""));
    const std::string place = run / "metrics.jsonl";
    const std::string log = read_text(place);
    for (const std::string_view line : split(trim(log), "\n")) {
      const Json epoch = parse_json(line, place);
      curve.losses.push_back(member_as<double>(epoch, "loss", place));
      curve.scores.push_back(member_as<double>(member(epoch, "dev_tuned", place), "veracity.macro_f1", place));
    }
  }
  return curves;
}

Comparison evaluate_runs(const std::vector<fs::path>& runs, const std::optional<fs::path>& data, bool dev_only,
                         const VideoSource& video) {
  const std::vector<Contest> contests = hold_contests(runs, data, dev_only, video);
  Comparison comparison{contests.at(0).schema, contests[0].simulated, contests[0].is_benchmark};
  for (const Contest& contest : contests) {
    if (contest.is_benchmark != comparison.is_benchmark || contest.simulated != comparison.simulated ||
        contest.schema.classes != comparison.schema.classes ||
        contest.schema.strategies != comparison.schema.strategies) {
      refuse("{} and {} were trained on different kinds of data; evaluate them apart, or use `miva report`",
             contests[0].entrants[0].name, contest.entrants[0].name);
    }
    comparison.splits.push_back(results_of(contest));
  }
  return comparison;
}

}  // namespace miva
