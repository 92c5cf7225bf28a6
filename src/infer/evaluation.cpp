#include "infer/evaluation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/progress.h"
#include "base/text.h"
#include "data/corpora/named_corpus.h"
#include "data/corpus_schema.h"
#include "data/fingerprints.h"
#include "data/leaks.h"
#include "data/teams.h"
#include "eval/line_ids.h"
#include "infer/ablations.h"
#include "infer/gold.h"
#include "infer/pooling.h"
#include "infer/predictor.h"
#include "infer/run_names.h"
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

bool has_only_truths_and_lies(const std::vector<Game>& games) {
  return have_veracity(games) && !any_label(games, [](const Label& label) { return label.veracity == kNeutral; });
}

RunAnswers answer(const NamedRun& run, const Predictor& predictor, const Splits& splits, const TestSet& split,
                  bool with_ablations) {
  const ModelSpec& spec = predictor.spec();
  const bool is_own = !splits.train.empty();
  const bool is_benchmark = is_own && run.record.config.data.source == "benchmark";
  std::vector<Verdict> verdicts;
  Findings findings;
  for (size_t at = 0; GameVerdicts& judged : predictor.judge(split.games)) {
    const Game& game = split.games[at++];
    findings[game.id] = findings_of(game, judged, spec.schema);
    std::ranges::move(judged.lines, std::back_inserter(verdicts));
  }
  Schema schema = splits.schema;
  Thresholds thresholds = spec.thresholds;
  if (!is_own && schema.classes.size() > kNeutral && has_only_truths_and_lies(split.games)) {
    note("{} has no {} line, so {} chooses between truth and lie", split.name, schema.classes[kNeutral], run.name);
    schema.classes.resize(kNeutral);
    thresholds.class_offsets.resize(kNeutral);
    for (Verdict& verdict : verdicts) {
      const double lie = lie_score(verdict.veracity[kTruth], verdict.veracity[kLie]);
      verdict.veracity = {1 - lie, lie};
    }
    with_ablations = false;
  }
  RunAnswers answers{.eval_set = {.name = split.name,
                                  .schema = schema,
                                  .games = split.games,
                                  .simulated = is_own ? splits.simulated : are_simulated(split.games),
                                  .is_benchmark = is_benchmark,
                                  .corpus = is_benchmark ? checked_corpus(split.name, split.games) : ""},
                     .submission = {.name = run.name,
                                    .rule = "tuned",
                                    .sees = what_it_sees(spec, split.games),
                                    .track = spec.options.track,
                                    .seeds = {decide_all(verdicts, thresholds, spec.schema)},
                                    .argmax = {decide_all(verdicts, {}, spec.schema)}}};
  if (!spec.judges_lines) {
    for (Game& game : answers.eval_set.games) std::ranges::fill(game.labels, Label());
  }
  if (spec.modality(kState) != nullptr) answers.submission.findings = {std::move(findings)};
  if (!with_ablations || spec.modalities.empty() || !have_veracity(split.games)) return answers;
  for (const auto& [modality, without] : predict_without_each_modality(predictor, split.games))
    answers.submission.without[modality] = {decide_all(without, spec.thresholds, spec.schema)};
  return answers;
}

// Folds by player leave out those who have no veracity label, and so lack their strategies and cards.
std::string veracity_fingerprint(std::span<const Game> given) {
  std::vector<Game> games(given.begin(), given.end());
  for (Game& game : games) {
    game.secrets.dealt.clear();
    for (Label& label : game.labels) label = {label.veracity};
  }
  return games_fingerprint(games);
}

void enter(RunAnswers entry, std::vector<EvalSet>& eval_sets, bool is_pooled_by_player = false) {
  const auto fingerprint_of = is_pooled_by_player ? veracity_fingerprint : games_fingerprint;
  const std::string fingerprint = fingerprint_of(entry.eval_set.games);
  auto eval_set = std::ranges::find_if(eval_sets, [&](const EvalSet& other) {
    return other.name == entry.eval_set.name && fingerprint_of(other.games) == fingerprint;
  });
  if (eval_set == eval_sets.end()) eval_set = eval_sets.insert(eval_set, entry.eval_set);

  const auto submission = std::ranges::find(eval_set->submissions, entry.submission.name, &Submission::name);
  if (submission == eval_set->submissions.end()) return eval_set->submissions.push_back(std::move(entry.submission));
  submission->seeds.push_back(std::move(entry.submission.seeds.front()));
  submission->argmax.push_back(std::move(entry.submission.argmax.front()));
  std::ranges::move(entry.submission.findings, std::back_inserter(submission->findings));
  for (auto& [modality, seeds] : entry.submission.without)
    submission->without[modality].push_back(std::move(seeds.front()));
}

void refuse_unused_folders(const std::vector<NamedRun>& runs, const EvalRequest& request) {
  if (request.data &&
      std::ranges::none_of(runs, [](const NamedRun& run) { return run.record.sources.data.has_value(); }))
    refuse("--data has no effect, since no run here was trained from a folder; leave it out");
  const auto reads_own_files = [](const NamedRun& run) {
    return run.record.sources.data && run.record.config.data.source != "benchmark";
  };
  if (!request.encoding.empty() && request.files.empty() && request.games.empty() &&
      std::ranges::none_of(runs, reads_own_files))
    refuse("--encoding has no effect, since no run here was trained on a corpus of your own; leave it out");
  if (request.sources.claims &&
      std::ranges::none_of(runs, [](const NamedRun& run) { return run.record.config.model.state; }))
    refuse("no run here has a state, so claims have no effect; leave out --claims");
  for (const auto& given : request.sources.folders) {
    const auto has_it = [&](const NamedRun& run) { return run.record.sources.modalities.contains(given.first); };
    if (std::ranges::none_of(runs, has_it))
      refuse("no run here was trained on {0}; leave out --modality {0}", given.first);
  }
}

std::vector<EvalSet> answers_of_runs(const EvalRequest& request) {
  std::vector<NamedRun> runs = name_runs(request.runs, request.names);
  for (NamedRun& run : runs) {
    if (!request.encoding.empty()) run.record.config.corpus.files.encoding = request.encoding;
  }
  refuse_unused_folders(runs, request);
  const VideoSource& video = request.sources.video;
  std::vector<EvalSet> eval_sets;
  // By whether they are by player, and then by system, seed and the number of folds.
  std::map<std::tuple<bool, std::string, int, int>, std::map<int, RunAnswers>> folds;
  bool uses_video = false;
  Progress progress("scoring");
  for (double done = 0; const NamedRun& run : runs) {
    const Config& config = run.record.config;
    const Predictor predictor(run.folder, {video.device, request.precision, config.freezes_pretrained_encoder()});
    const ModelSpec& spec = predictor.spec();
    Splits splits{.schema = spec.schema};
    if (request.games.empty()) {
      splits = checked_splits(run, spec, request.data, request.dev_only);
    } else {
      splits.tests = read_other_games(request.games, spec.schema, spec.lineage.value_or(Lineage()), request.encoding);
    }
    const ModalitySources sources = sources_for(spec, run.record.sources, request.sources);
    if (sources.video.videos || !sources.folders.empty()) refuse_namesakes(splits);
    uses_video = uses_video || sources.video;
    const auto answer_to = [&](TestSet split) {
      add_modalities(split.games, split.name, sources, spec);
      return answer(run, predictor, splits, split, request.with_ablations);
    };
    if (!splits.fold.empty()) {
      folds[{splits.by_player, run.name, config.seed, config.data.folds}].emplace(
          config.data.fold, answer_to({"the held-out fold", splits.fold}));
    } else if (!splits.dev.empty()) {
      enter(answer_to({dev_name(config.data.train_on), splits.dev}), eval_sets);
    }
    for (const TestSet& test : splits.tests) {
      RunAnswers entry = answer_to(test);
      if (run.record.is_fold()) entry.submission.name += fmt::format(", fold {}", config.data.fold);
      enter(std::move(entry), eval_sets);
    }
    progress.update(++done / static_cast<double>(runs.size()));
  }
  if (video && !uses_video) refuse("no run here was trained on video; leave out --videos and --features");
  for (const auto& [key, entries] : folds) {
    const auto& [by_player, name, seed, count] = key;
    enter(pool_folds(entries, count, by_player), eval_sets, by_player);
  }
  std::ranges::stable_partition(eval_sets, &EvalSet::is_pooled);
  return eval_sets;
}

}  // namespace

std::vector<TestSet> read_other_games(const std::vector<fs::path>& inputs, const Schema& schema, const Lineage& seen,
                                      const std::string& encoding) {
  std::map<std::string, fs::path> by_name;
  for (const fs::path& input : inputs) {
    if (!fs::exists(input)) refuse("{} does not exist; name a transcript or a folder of them", input.string());
    const auto [first, is_new] = by_name.emplace(plain_name(input), input);
    if (!is_new)
      refuse("{} and {} would both be scored as \"{}\"; rename one, or put their games in one folder",
             first->second.string(), input.string(), first->first);
  }
  std::vector<TestSet> sets;
  for (const fs::path& input : inputs) {
    const TestSet& set = sets.emplace_back(plain_name(input), read_corpus_for(input, schema, {.encoding = encoding}));
    if (labels_lines_or_players(set.games)) refuse_leaks({.tests = {set}}, seen);
  }
  return sets;
}

std::vector<EvalSet> predict_eval_sets(const EvalRequest& request) {
  // This also refuses a file that is no table of predictions, before the runs are scored.
  const auto needs_gold = [&](const SubmittedFile& file) {
    return goes_by_line_id(file.path, request.encoding, request.data || request.config);
  };
  const bool reads_gold = std::ranges::count_if(request.files, needs_gold) > 0 && request.runs.empty();
  if (request.config && !reads_gold)
    refuse("--config has no effect, since it only says where files without gold labels get them; leave it out");
  if (request.runs.empty() && !reads_gold && request.dev_only)
    refuse("--dev has no effect on files with gold labels of their own; leave it out");
  if (request.runs.empty() && !request.games.empty())
    refuse("--games are for runs to judge; name a run, or leave it out");
  std::vector<EvalSet> eval_sets;
  if (reads_gold) {
    if (request.sources.video || request.sources.claims || !request.sources.folders.empty())
      refuse("features and claims have no effect on files of predictions; leave them out");
    if (request.data || request.config) eval_sets = gold_sets({request.data, request.config}, request.dev_only);
  } else {
    eval_sets = answers_of_runs(request);
  }
  enter_files(request.files, eval_sets, request.encoding);
  return eval_sets;
}

std::vector<Curve> read_curves(const EvalRequest& request) {
  std::vector<Curve> curves;
  for (const fs::path& run : request.runs) {
    const RunRecord record = read_run(run);
    const std::string name = request.names.contains(run) ? request.names.at(run) : usual_name(record);
    const std::string place = run / "metrics.jsonl";
    const std::string log = read_text(place);
    if (log.empty()) continue;  // all of it was solved for
    Curve& curve = curves.emplace_back(with_track(name, record.config.model.track));
    for (const std::string_view line : split(trim(log), "\n")) {
      const Json epoch = parse_json(line, place);
      curve.losses.push_back(member_as<double>(epoch, "loss", place));
      curve.scores.push_back(member_as<double>(member(epoch, "dev_tuned", place), "veracity.macro_f1", place));
    }
  }
  return curves;
}

Comparison compare_systems(const std::vector<EvalSet>& eval_sets) {
  Comparison comparison{eval_sets.at(0).schema, eval_sets[0].simulated, eval_sets[0].is_benchmark};
  for (const EvalSet& eval_set : eval_sets) {
    if (eval_set.is_benchmark != comparison.is_benchmark || eval_set.simulated != comparison.simulated ||
        eval_set.schema.classes != comparison.schema.classes ||
        eval_set.schema.strategies != comparison.schema.strategies) {
      refuse("{} and {} are on different kinds of data; evaluate them apart, or use `miva report`",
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
      if (!is_dev_name(eval_set.name)) corpus.splits.push_back(results_of(eval_set));
    }
    if (corpus.splits.empty())
      refuse("{} has no test games; cross-validate it with `miva sweep --folds 5`", own.front().string());
  }
  return corpora;
}

}  // namespace miva
