#include "train/evaluation.h"

#include <algorithm>

#include "base/progress.h"
#include "infer/predictor.h"
#include "train/run_folder.h"
#include "train/sources.h"

namespace miva {
namespace {

// The seeds of one recipe on one split.
struct Entrant {
  Json recipe;
  std::string name;
  std::string sees;
  std::string track;
  std::vector<Answers> argmax;
  std::vector<Answers> tuned;
};

struct Contest {
  std::string name;
  std::string fingerprint;
  std::vector<Game> games;
  std::vector<Entrant> entries;
};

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

Contest& contest_for(const TestSet& split, std::vector<Contest>& contests) {
  const std::string fingerprint = games_fingerprint(split.games);
  const auto found = std::ranges::find_if(contests, [&](const Contest& contest) {
    return contest.name == split.name && contest.fingerprint == fingerprint;
  });
  return found != contests.end() ? *found : contests.emplace_back(split.name, fingerprint, split.games);
}

void enter(const fs::path& run, const RunRecord& record, const Predictor& predictor, const TestSet& split,
           Contest& contest) {
  const Config& config = record.config;
  const std::string name = config.name + (record.init ? ", fine-tuned" : "");
  auto entry = std::ranges::find(contest.entries, recipe_of(record), &Entrant::recipe);
  if (entry == contest.entries.end()) {
    const bool taken = std::ranges::find(contest.entries, name, &Entrant::name) != contest.entries.end();
    entry = contest.entries.insert(entry, {.recipe = recipe_of(record),
                                           .name = taken ? run.string() : name,
                                           .sees = what_it_sees(predictor.spec(), has_video(split.games)),
                                           .track = config.model.track});
  }
  const std::vector<Verdict> verdicts = predictor.predict(split.games);
  entry->argmax.push_back(make_answers(split.games, verdicts, {}));
  entry->tuned.push_back(make_answers(split.games, verdicts, predictor.spec().thresholds));
}

SplitResults results_of(const Contest& contest, const Schema& schema) {
  SplitResults results{contest.name, constant_systems(contest.games, schema)};
  for (const Entrant& entry : contest.entries) {
    const std::string name =
        entry.tuned.size() > 1 ? fmt::format("{}, {} seeds", entry.name, entry.tuned.size()) : entry.name;
    results.systems.push_back({name, "argmax", entry.sees, summarize(entry.argmax, schema), entry.track});
    results.systems.push_back({name, "tuned", entry.sees, summarize(entry.tuned, schema), entry.track});
  }
  return results;
}

}  // namespace

Comparison evaluate_runs(const std::vector<fs::path>& runs, const std::optional<fs::path>& data, bool dev_only,
                         const VideoSource& video) {
  Comparison comparison;
  std::vector<Contest> contests;
  Progress progress("scoring");
  for (size_t i = 0; i < runs.size(); ++i) {
    const RunRecord record = read_run(runs[i]);
    const Predictor predictor(runs[i], record.config.caches_line_vectors());
    Splits splits = splits_of(runs[i], record, data);
    const bool is_benchmark = record.config.data.source == "benchmark";
    if (i > 0 && (is_benchmark != comparison.is_benchmark || splits.simulated != comparison.simulated)) {
      refuse("{} and {} were trained on different kinds of data; evaluate them apart", runs[0].string(),
             runs[i].string());
    }
    comparison = {.schema = predictor.spec().schema, .simulated = splits.simulated, .is_benchmark = is_benchmark};
    if (dev_only) splits.tests.clear();
    splits.tests.insert(splits.tests.begin(), {"dev", std::move(splits.dev)});
    for (TestSet& split : splits.tests) {
      Contest& contest = contest_for(split, contests);
      if (predictor.spec().video)
        add_video(split.games, split.name, video ? video : still_there(record.video), predictor.spec());
      enter(runs[i], record, predictor, split, contest);
    }
    progress.update(static_cast<double>(i + 1) / static_cast<double>(runs.size()));
  }
  for (const Contest& contest : contests) comparison.splits.push_back(results_of(contest, comparison.schema));
  return comparison;
}

}  // namespace miva
