#include "infer/evaluation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/progress.h"
#include "base/text.h"
#include "data/fingerprints.h"
#include "data/leaks.h"
#include "infer/predictor.h"
#include "runs/ancestry.h"
#include "runs/sources.h"

namespace miva {
namespace {

bool has_video(const std::vector<Game>& games) {
  return std::ranges::any_of(games, [](const Game& game) {
    return std::ranges::any_of(game.table.lines,
                               [](const Line& line) { return !line.face.empty() || !line.body.empty(); });
  });
}

// Videos are often deleted once their features are extracted.
VideoSource still_there(VideoSource source) {
  if (source.videos && !fs::exists(*source.videos)) source.videos.reset();
  return source;
}

struct NamedRun {
  fs::path folder;
  RunRecord record;
  std::string name;  // of its system
};

// Gives each system a name of its own, and counts a run once however often it is given.
std::vector<NamedRun> name_runs(const std::vector<fs::path>& folders) {
  std::vector<NamedRun> runs;
  for (const fs::path& folder : folders) {
    RunRecord record = read_run(folder);
    const auto is_alike = [&](const NamedRun& run) { return is_same_system(run.record, record); };
    const auto is_twin = [&](const NamedRun& run) {
      return run.record.config.seed == record.config.seed && run.record.config.data.fold == record.config.data.fold &&
             is_alike(run);
    };
    const auto copy = std::ranges::find_if(runs, [&](const NamedRun& run) {
      return is_twin(run) && model_identity(run.folder) == model_identity(folder);
    });
    if (copy != runs.end()) {
      note("{} has been given already{}, and counts once", folder.string(),
           folder == copy->folder ? "" : " as " + copy->folder.string());
      continue;
    }
    std::string name = record.config.name + (record.sources.init ? ", fine-tuned" : "");
    if (std::ranges::count(runs, name, &NamedRun::name) > 0) name = folder.string();
    // One seed on two machines is not two seeds.
    if (const auto alike = std::ranges::find_if(runs, is_alike);
        alike != runs.end() && std::ranges::none_of(runs, is_twin))
      name = alike->name;
    runs.push_back({folder, std::move(record), name});
  }
  return runs;
}

Splits checked_splits(const NamedRun& run, const ModelSpec& spec, const std::optional<fs::path>& given, bool dev_only) {
  const RunRecord& record = run.record;
  const std::optional<fs::path> folder = given && record.sources.data ? given : record.sources.data;
  Splits splits = splits_of(record, folder, spec.schema);
  if (dev_only) splits.tests.clear();

  // Without a lineage, only the very same games show what it was trained on.
  const bool is_other_train =
      (!spec.lineage || record.is_fold()) && games_fingerprint(splits.train) != record.train_fingerprint;
  if (is_other_train || games_fingerprint(splits.dev) != record.dev_fingerprint) {
    refuse(
        "the {} games in {} are not those that {} was trained with, so its test games may have been trained on; point "
        "--data at its own data, or use `miva predict` and `miva score` for other games",
        is_other_train ? "training" : "dev", folder.value_or("the simulation").string(), run.folder.string());
  }
  refuse_leaks(splits, spec.lineage ? *spec.lineage : lineage_after(splits, ancestors_of(record)));
  return splits;
}

// One run's answers to one set of games.
struct RunAnswers {
  Contest contest;  // without entrants
  Entrant entrant;  // with one seed
};

RunAnswers answer(const NamedRun& run, const Predictor& predictor, const Splits& splits, const TestSet& split) {
  const ModelSpec& spec = predictor.spec();
  const bool is_benchmark = run.record.config.data.source == "benchmark";
  const std::vector<Verdict> verdicts = predictor.predict(split.games);
  return {.contest = {.name = split.name,
                      .schema = splits.schema,
                      .games = split.games,
                      .simulated = splits.simulated,
                      .is_benchmark = is_benchmark,
                      .corpus = is_benchmark ? checked_corpus(split.name, split.games) : "",
                      .habits = spec.habits},
          .entrant = {.name = run.name,
                      .rule = "tuned",
                      .sees = what_it_sees(spec, has_video(split.games)),
                      .track = spec.options.track,
                      .seeds = {decide_all(verdicts, spec.thresholds)},
                      .argmax = {decide_all(verdicts, {})}}};
}

void enter(RunAnswers entry, std::vector<Contest>& contests) {
  const std::string fingerprint = games_fingerprint(entry.contest.games);
  auto contest = std::ranges::find_if(contests, [&](const Contest& other) {
    return other.name == entry.contest.name && games_fingerprint(other.games) == fingerprint;
  });
  if (contest == contests.end()) contest = contests.insert(contest, entry.contest);
  if (!contest->habits) contest->habits = entry.contest.habits;
  const auto entrant = std::ranges::find(contest->entrants, entry.entrant.name, &Entrant::name);
  if (entrant == contest->entrants.end()) return contest->entrants.push_back(std::move(entry.entrant));
  entrant->seeds.push_back(std::move(entry.entrant.seeds.front()));
  entrant->argmax.push_back(std::move(entry.entrant.argmax.front()));
}

// The folds of one seed as one entry. Its games are sorted, so that systems with other folds still meet on them.
RunAnswers pool(const std::map<int, RunAnswers>& folds, int of) {
  struct HeldOut {
    const Game* game;
    const Entrant* entrant;
    ptrdiff_t start;
  };
  std::vector<HeldOut> all;
  std::vector<int> numbers;
  for (const auto& [number, fold] : folds) {
    numbers.push_back(number);
    for (ptrdiff_t start = 0; const Game& game : fold.contest.games)
      all.push_back({&game, &fold.entrant, std::exchange(start, start + std::ssize(game.labels))});
  }
  std::ranges::stable_sort(all, {}, [](const HeldOut& held_out) { return held_out.game->id; });

  RunAnswers pooled = folds.begin()->second;
  pooled.contest.name =
      std::ssize(folds) == of ? "cross-validation" : fmt::format("fold {} of {}", fmt::join(numbers, " and "), of);
  pooled.contest.is_pooled = true;
  pooled.contest.games.clear();
  pooled.entrant.seeds = pooled.entrant.argmax = {{}};
  for (const auto& [game, entrant, start] : all) {
    pooled.contest.games.push_back(*game);
    for (const auto rule : {&Entrant::seeds, &Entrant::argmax})
      std::copy_n((entrant->*rule).front().begin() + start, game->labels.size(),
                  std::back_inserter((pooled.entrant.*rule).front()));
  }
  return pooled;
}

}  // namespace

std::vector<Contest> hold_contests(const std::vector<fs::path>& folders, const std::optional<fs::path>& data,
                                   bool dev_only, const VideoSource& video, const std::string& encoding) {
  std::vector<NamedRun> runs = name_runs(folders);
  for (NamedRun& run : runs) {
    if (!encoding.empty()) run.record.config.corpus.files.encoding = encoding;
  }
  if (data && std::ranges::none_of(runs, [](const NamedRun& run) { return run.record.sources.data.has_value(); }))
    refuse("--data has no effect, since no run here was trained from a folder; leave it out");
  std::vector<Contest> contests;
  std::map<std::tuple<std::string, int, int>, std::map<int, RunAnswers>> folds;  // by system, seed and their number
  bool uses_video = false;
  Progress progress("scoring");
  for (double done = 0; const NamedRun& run : runs) {
    const Config& config = run.record.config;
    const Predictor predictor(run.folder, config.caches_line_vectors(), video.device);
    Splits splits = checked_splits(run, predictor.spec(), data, dev_only);
    const VideoSource source = video ? video : still_there(run.record.sources.video);
    if (predictor.spec().video && source.videos) refuse_namesakes(splits);
    const auto answer_to = [&](TestSet split) {
      if (predictor.spec().video) add_video(split.games, split.name, source, predictor.spec());
      uses_video = uses_video || predictor.spec().video;
      return answer(run, predictor, splits, split);
    };
    if (run.record.is_fold()) {
      folds[{run.name, config.seed, config.data.folds}].emplace(config.data.fold,
                                                                answer_to({"the held-out fold", splits.fold}));
    } else {
      enter(answer_to({"dev", splits.dev}), contests);
    }
    for (const TestSet& test : splits.tests) {
      RunAnswers entry = answer_to(test);
      if (run.record.is_fold()) entry.entrant.name += fmt::format(", fold {}", config.data.fold);
      enter(std::move(entry), contests);
    }
    progress.update(++done / static_cast<double>(runs.size()));
  }
  if (video && !uses_video) refuse("no run here was trained on video; leave out --videos and --features");
  for (const auto& [key, entries] : folds) enter(pool(entries, std::get<2>(key)), contests);
  std::ranges::stable_partition(contests, &Contest::is_pooled);
  return contests;
}

std::vector<Curve> read_curves(const std::vector<fs::path>& runs) {
  std::vector<Curve> curves;
  for (const fs::path& run : runs) {
    const RunRecord record = read_run(run);
    const Config& config = record.config;
    Curve& curve = curves.emplace_back(config.name + (record.sources.init ? ", fine-tuned" : "") +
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
                         const VideoSource& video, const std::string& encoding) {
  const std::vector<Contest> contests = hold_contests(runs, data, dev_only, video, encoding);
  if (!encoding.empty() && std::ranges::none_of(runs, [](const fs::path& run) {
        const RunRecord record = read_run(run);
        return record.sources.data && record.config.data.source != "benchmark";
      }))
    refuse("--encoding has no effect, since no run here was trained on a corpus of your own; leave it out");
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
