#include "infer/evaluation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/progress.h"
#include "base/text.h"
#include "data/corpora/named_corpus.h"
#include "data/fingerprints.h"
#include "data/leaks.h"
#include "infer/ablations.h"
#include "infer/predictor.h"
#include "runs/ancestry.h"
#include "runs/sources.h"

namespace miva {
namespace {

// As in "text + state + face, 3 frames", or "the line alone".
std::string what_it_sees(const ModelSpec& spec, const std::vector<Game>& games) {
  const bool has_history = spec.history.name != kNoHistory || spec.options.context_tokens > 0 || spec.options.linear;
  std::string sees = has_history ? "text" : "the line";
  if (spec.modality(kState) != nullptr) sees += " + state";
  if (spec.modality(kEvents) != nullptr) sees += " + events";
  if (any_line(games, [](const Line& line) { return line.claims.has_value(); })) sees += " + claims from a file";
  sees += modalities_in_words(spec, games);
  if (spec.options.track == Track::kOracle) return "oracle: " + sees + " + what the speaker knew";
  if (spec.options.track == Track::kHindsight) return "hindsight: " + sees;
  return sees == "the line" ? "the line alone" : sees;
}

// Those of the `given` that this model can use, and for the rest those that it was trained from.
ModalitySources sources_for(const ModelSpec& spec, const Sources& trained, const ModalitySources& given) {
  ModalitySources sources;
  if (spec.modality(kState) != nullptr) sources.claims = given.claims ? given.claims : trained.claims;
  if (video_settings_of(spec)) {
    sources.video = given.video ? given.video : trained.video;
    // Videos are often deleted once their features are extracted.
    if (!given.video && sources.video.videos && !fs::exists(*sources.video.videos)) sources.video.videos.reset();
  }
  for (const auto& [name, folder] : trained.modalities) {
    sources.folders[name] = given.folders.contains(name) ? given.folders.at(name) : folder;
    if (!given.folders.contains(name) && !fs::is_directory(folder))
      refuse("{1} has gone; add --modality {0}=DIR to say where the {0} features are now", name, folder.string());
  }
  return sources;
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
  EvalSet eval_set;       // without submissions
  Submission submission;  // with one seed
};

RunAnswers answer(const NamedRun& run, const Predictor& predictor, const Splits& splits, const TestSet& split,
                  bool with_ablations) {
  const ModelSpec& spec = predictor.spec();
  const bool is_benchmark = run.record.config.data.source == "benchmark";
  std::vector<Verdict> verdicts;
  Findings findings;
  for (size_t at = 0; GameVerdicts& judged : predictor.judge(split.games)) {
    const Game& game = split.games[at++];
    findings[game.id] = findings_of(game, judged, spec.schema);
    std::ranges::move(judged.lines, std::back_inserter(verdicts));
  }
  RunAnswers answers{.eval_set = {.name = split.name,
                                  .schema = splits.schema,
                                  .games = split.games,
                                  .simulated = splits.simulated,
                                  .is_benchmark = is_benchmark,
                                  .corpus = is_benchmark ? checked_corpus(split.name, split.games) : "",
                                  .priors = spec.priors},
                     .submission = {.name = run.name,
                                    .rule = "tuned",
                                    .sees = what_it_sees(spec, split.games),
                                    .track = spec.options.track,
                                    .seeds = {decide_all(verdicts, spec.thresholds, spec.schema)},
                                    .argmax = {decide_all(verdicts, {}, spec.schema)}}};
  if (!spec.judges_lines) {
    for (Game& game : answers.eval_set.games) std::ranges::fill(game.labels, Label());
  }
  if (spec.modality(kState) != nullptr) answers.submission.findings = {std::move(findings)};
  if (!with_ablations || spec.modalities.empty()) return answers;
  for (const auto& [modality, without] : predict_without_each_modality(predictor, split.games))
    answers.submission.without[modality] = {decide_all(without, spec.thresholds, spec.schema)};
  return answers;
}

void enter(RunAnswers entry, std::vector<EvalSet>& eval_sets) {
  const std::string fingerprint = games_fingerprint(entry.eval_set.games);
  auto eval_set = std::ranges::find_if(eval_sets, [&](const EvalSet& other) {
    return other.name == entry.eval_set.name && games_fingerprint(other.games) == fingerprint;
  });
  if (eval_set == eval_sets.end()) eval_set = eval_sets.insert(eval_set, entry.eval_set);
  if (!eval_set->priors) eval_set->priors = entry.eval_set.priors;
  const auto submission = std::ranges::find(eval_set->submissions, entry.submission.name, &Submission::name);
  if (submission == eval_set->submissions.end()) return eval_set->submissions.push_back(std::move(entry.submission));
  submission->seeds.push_back(std::move(entry.submission.seeds.front()));
  submission->argmax.push_back(std::move(entry.submission.argmax.front()));
  std::ranges::move(entry.submission.findings, std::back_inserter(submission->findings));
  for (auto& [modality, seeds] : entry.submission.without)
    submission->without[modality].push_back(std::move(seeds.front()));
}

// The folds of one seed as one entry. Its games are sorted, so that systems with other folds still meet on them.
RunAnswers pool(const std::map<int, RunAnswers>& folds, int of) {
  struct HeldOut {
    const Game* game;
    const Submission* submission;
    ptrdiff_t start;
  };
  std::vector<HeldOut> all;
  std::vector<int> numbers;
  for (const auto& [number, fold] : folds) {
    numbers.push_back(number);
    for (ptrdiff_t start = 0; const Game& game : fold.eval_set.games)
      all.push_back({&game, &fold.submission, std::exchange(start, start + std::ssize(game.labels))});
  }
  std::ranges::stable_sort(all, {}, [](const HeldOut& held_out) { return held_out.game->id; });

  RunAnswers pooled = folds.begin()->second;
  pooled.eval_set.name =
      std::ssize(folds) == of ? "cross-validation" : fmt::format("fold {} of {}", fmt::join(numbers, " and "), of);
  pooled.eval_set.is_pooled = true;
  pooled.eval_set.games.clear();
  pooled.submission.seeds = pooled.submission.argmax = {{}};
  pooled.submission.without.clear();
  for (const auto& [number, fold] : folds) {
    for (const auto& [modality, seeds] : fold.submission.without) pooled.submission.without[modality] = {{}};
    for (const Findings& findings : fold.submission.findings)
      pooled.submission.findings.at(0).insert(findings.begin(), findings.end());
  }
  for (const HeldOut& held_out : all) {
    const Submission& own = *held_out.submission;
    const auto add = [&](const Seeds& from, Seeds& to) {
      std::copy_n(from.front().begin() + held_out.start, held_out.game->labels.size(), std::back_inserter(to.front()));
    };
    pooled.eval_set.games.push_back(*held_out.game);
    add(own.seeds, pooled.submission.seeds);
    add(own.argmax, pooled.submission.argmax);
    // A fold whose games lack a modality has answered without it already.
    for (auto& [modality, seeds] : pooled.submission.without)
      add(own.without.contains(modality) ? own.without.at(modality) : own.seeds, seeds);
  }
  return pooled;
}

void refuse_unused_folders(const std::vector<NamedRun>& runs, const EvalRequest& request) {
  if (request.data &&
      std::ranges::none_of(runs, [](const NamedRun& run) { return run.record.sources.data.has_value(); }))
    refuse("--data has no effect, since no run here was trained from a folder; leave it out");
  if (request.sources.claims &&
      std::ranges::none_of(runs, [](const NamedRun& run) { return run.record.config.model.state; }))
    refuse("no run here has a state, so claims have no effect; leave out --claims");
  for (const auto& given : request.sources.folders) {
    const auto has_it = [&](const NamedRun& run) { return run.record.sources.modalities.contains(given.first); };
    if (std::ranges::none_of(runs, has_it))
      refuse("no run here was trained on {0}; leave out --modality {0}", given.first);
  }
}

}  // namespace

std::vector<EvalSet> predict_eval_sets(const EvalRequest& request) {
  std::vector<NamedRun> runs = name_runs(request.runs);
  for (NamedRun& run : runs) {
    if (!request.encoding.empty()) run.record.config.corpus.files.encoding = request.encoding;
  }
  refuse_unused_folders(runs, request);
  const VideoSource& video = request.sources.video;
  std::vector<EvalSet> eval_sets;
  std::map<std::tuple<std::string, int, int>, std::map<int, RunAnswers>> folds;  // by system, seed and their number
  bool uses_video = false;
  Progress progress("scoring");
  for (double done = 0; const NamedRun& run : runs) {
    const Config& config = run.record.config;
    const Predictor predictor(run.folder, {video.device, request.precision, config.freezes_pretrained_encoder()});
    const Splits splits = checked_splits(run, predictor.spec(), request.data, request.dev_only);
    const ModalitySources sources = sources_for(predictor.spec(), run.record.sources, request.sources);
    if (sources.video.videos || !sources.folders.empty()) refuse_namesakes(splits);
    uses_video = uses_video || sources.video;
    const auto answer_to = [&](TestSet split) {
      add_modalities(split.games, split.name, sources, predictor.spec());
      return answer(run, predictor, splits, split, request.with_ablations);
    };
    if (run.record.is_fold()) {
      folds[{run.name, config.seed, config.data.folds}].emplace(config.data.fold,
                                                                answer_to({"the held-out fold", splits.fold}));
    } else {
      enter(answer_to({"dev", splits.dev}), eval_sets);
    }
    for (const TestSet& test : splits.tests) {
      RunAnswers entry = answer_to(test);
      if (run.record.is_fold()) entry.submission.name += fmt::format(", fold {}", config.data.fold);
      enter(std::move(entry), eval_sets);
    }
    progress.update(++done / static_cast<double>(runs.size()));
  }
  if (video && !uses_video) refuse("no run here was trained on video; leave out --videos and --features");
  for (const auto& [key, entries] : folds) enter(pool(entries, std::get<2>(key)), eval_sets);
  std::ranges::stable_partition(eval_sets, &EvalSet::is_pooled);
  return eval_sets;
}

std::vector<Curve> read_curves(const std::vector<fs::path>& runs) {
  std::vector<Curve> curves;
  for (const fs::path& run : runs) {
    const RunRecord record = read_run(run);
    const Config& config = record.config;
    const std::string name = config.name + (record.sources.init ? ", fine-tuned" : "");

    const std::string place = run / "metrics.jsonl";
    const std::string log = read_text(place);
    if (log.empty()) continue;  // all of it was solved for
    Curve& curve = curves.emplace_back(with_track(name, config.model.track));
    for (const std::string_view line : split(trim(log), "\n")) {
      const Json epoch = parse_json(line, place);
      curve.losses.push_back(member_as<double>(epoch, "loss", place));
      curve.scores.push_back(member_as<double>(member(epoch, "dev_tuned", place), "veracity.macro_f1", place));
    }
  }
  return curves;
}

Comparison evaluate_runs(const EvalRequest& request) {
  const std::vector<EvalSet> eval_sets = predict_eval_sets(request);
  if (!request.encoding.empty() && std::ranges::none_of(request.runs, [](const fs::path& run) {
        const RunRecord record = read_run(run);
        return record.sources.data && record.config.data.source != "benchmark";
      }))
    refuse("--encoding has no effect, since no run here was trained on a corpus of your own; leave it out");
  Comparison comparison{eval_sets.at(0).schema, eval_sets[0].simulated, eval_sets[0].is_benchmark};
  for (const EvalSet& eval_set : eval_sets) {
    if (eval_set.is_benchmark != comparison.is_benchmark || eval_set.simulated != comparison.simulated ||
        eval_set.schema.classes != comparison.schema.classes ||
        eval_set.schema.strategies != comparison.schema.strategies) {
      refuse("{} and {} were trained on different kinds of data; evaluate them apart, or use `miva report`",
             eval_sets[0].submissions[0].name, eval_set.submissions[0].name);
    }
    comparison.splits.push_back(results_of(eval_set));
  }
  return comparison;
}

std::vector<CorpusResults> evaluate_corpora(const EvalRequest& request) {
  // A user's own corpus goes by its folder.
  std::map<std::string, std::vector<fs::path>> runs;
  for (const fs::path& run : request.runs) {
    const RunRecord record = read_run(run);
    const std::string& source = record.config.data.source;
    runs[source == "folder" ? record.sources.data.value_or("").string() : source].push_back(run);
  }
  std::vector<CorpusResults> corpora;
  for (const auto& [source, own] : runs) {
    EvalRequest part = request;
    part.runs = own;
    part.dev_only = std::ranges::all_of(own, [](const fs::path& run) { return read_run(run).is_fold(); });
    if (find_corpus(source) == nullptr) part.data.reset();
    const std::vector<EvalSet> eval_sets = predict_eval_sets(part);
    CorpusResults& corpus = corpora.emplace_back(source);
    for (const EvalSet& eval_set : eval_sets) {
      if (eval_set.name != "dev") corpus.splits.push_back(results_of(eval_set));
    }
    if (corpus.splits.empty())
      refuse("{} has no test games; cross-validate it with `miva sweep --folds 5`", own.front().string());
  }
  return corpora;
}

}  // namespace miva
