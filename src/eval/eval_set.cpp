#include "eval/eval_set.h"

#include <algorithm>

#include "base/text.h"
#include "data/corpora/test_games.h"
#include "data/corpus.h"

namespace miva {

namespace {

std::string name_with_seeds(const Submission& submission) {
  return submission.seeds.size() > 1 ? fmt::format("{}, {} seeds", submission.name, submission.seeds.size())
                                     : submission.name;
}

}  // namespace

std::string dev_name(const std::string& train_on) { return train_on == "both" ? "dev" : train_on + " dev"; }

bool is_dev_name(std::string_view name) { return name == "dev" || name == "Ego4D dev" || name == "YouTube dev"; }

std::vector<Answers> answers_of_seeds(const Seeds& seeds, const std::vector<Game>& games) {
  std::vector<Answers> answers;
  answers.reserve(seeds.size());
  for (const auto& predictions : seeds) answers.push_back(make_answers(games, predictions));
  return answers;
}

std::vector<System> constant_systems(const std::vector<Game>& games, const Schema& schema) {
  std::vector<System> systems;
  for (const int veracity : {kNeutral, kTruth}) {
    if (std::cmp_greater_equal(veracity, schema.classes.size())) continue;
    systems.push_back(
        {"always " + schema.classes[veracity], "-", "nothing", summarize({constant_answers(games, veracity)}, schema)});
  }
  return systems;
}

std::string full_name(const Submission& submission) {
  if (submission.sees == "not stated") return with_track(submission.name, submission.track.value_or(Track::kPublic));
  return fmt::format("{} ({}{})", submission.name, submission.sees,
                     submission.rule.ends_with("-shot") ? ", " + submission.rule : "");
}

std::string row_name(const Submission& submission) {
  const std::string name = full_name({name_with_seeds(submission), submission.rule, submission.sees, submission.track});
  return submission.rule == "tuned" || submission.rule == "argmax" ? name + ", " + submission.rule : name;
}

std::string checked_corpus(const std::string& name, const std::vector<Game>& games) {
  const bool is_altered = std::ranges::count(games, Likeness::kOtherLabels, compare_with_benchmark) > 0;
  return !is_altered && (name == "Ego4D" || name == "YouTube") ? name : "";
}

bool are_simulated(const std::vector<Game>& games) {
  return std::ranges::all_of(games, [](const Game& game) { return game.id.starts_with("simulated-"); });
}

bool has_the_papers_lines(const EvalSet& eval_set) {
  const auto ego4d_games = std::ranges::count(kTestGames, "ego4d", &TestGame::corpus);
  return eval_set.corpus == "Ego4D" && std::ssize(eval_set.games) == ego4d_games &&
         std::ranges::count(eval_set.games, Likeness::kSame, compare_with_benchmark) == ego4d_games;
}

std::string caveat_of(const EvalSet& eval_set) {
  const char* labels = eval_set.is_benchmark ? " Their veracity is model-labelled." : "";
  if (eval_set.is_pooled)
    return fmt::format("Each line is answered by the run that was neither trained nor chosen on its label.{}", labels);
  if (is_dev_name(eval_set.name))
    return fmt::format("The epoch and the thresholds were chosen on these games, which flatters the runs.{}", labels);
  if (has_the_papers_lines(eval_set)) return "The published figures (arXiv 2510.27195) are on these same lines.";
  if (!eval_set.corpus.empty())
    return "The published figures (arXiv 2510.27195) are on other lines, so they are only indicative.";
  if (std::ranges::count(eval_set.games, Likeness::kOtherLabels, compare_with_benchmark) == 0) return "";
  return "These gold labels differ from the benchmark's, so the figures cannot be compared with published ones.";
}

std::vector<System> systems_of(const Submission& submission, const std::vector<Game>& games, const Schema& schema) {
  const std::string name = name_with_seeds(submission);
  std::vector<System> systems;
  const auto add = [&](const std::string& rule, Summary summary) {
    systems.push_back({name, rule, submission.sees, std::move(summary), submission.track});
  };
  if (!submission.argmax.empty()) add("argmax", summarize(answers_of_seeds(submission.argmax, games), schema));
  std::vector<Answers> seeds = answers_of_seeds(submission.seeds, games);
  const size_t unanswered = count_unanswered_lines(seeds.front());
  const std::string before = submission.rule == "-" ? "" : submission.rule + ", ";
  add(unanswered == 0 ? submission.rule : fmt::format("{}{} unanswered as wrong", before, unanswered),
      summarize(seeds, schema));
  if (unanswered == 0) return systems;
  for (Answers& answers : seeds) answers = answered_only(answers);
  add(fmt::format("{}without {} unanswered, {}", before, unanswered, kAsBenchmarkScores), summarize(seeds, schema));
  return systems;
}

std::vector<System> ablations_of(const Submission& submission, const std::vector<Game>& games, const Schema& schema) {
  if (submission.without.empty()) return {};
  std::vector<System> systems = {systems_of(submission, games, schema).back()};
  for (const auto& [modality, seeds] : submission.without) {
    System system = systems.front();
    system.sees = "without " + modality;
    system.summary = summarize(answers_of_seeds(seeds, games), schema);
    systems.push_back(std::move(system));
  }
  return systems;
}

std::vector<System> findings_systems(const EvalSet& eval_set) {
  std::vector<System> systems;
  const auto add = [&](const std::string& name, const std::string& sees, const std::vector<Findings>& seeds,
                       std::optional<Track> track) {
    Summary summary = summarize_findings(seeds, eval_set.games, eval_set.schema);
    if (!summary.figures.empty()) systems.push_back({name, "-", sees, std::move(summary), track});
  };
  for (const Submission& submission : eval_set.submissions) {
    if (!submission.findings.empty()) add(submission.name, submission.sees, submission.findings, submission.track);
  }
  if (systems.empty()) return systems;
  add(kVotesSystem, "the game", {findings_of_votes(eval_set.games, eval_set.schema)}, Track::kHindsight);
  add("chance", "nothing", {findings_of_chance(eval_set.games, eval_set.schema)}, Track::kPublic);
  return systems;
}

bool labels_lines(const EvalSet& eval_set) {
  return any_label(eval_set.games, [](const Label& label) { return label != Label(); });
}

SplitResults results_of(const EvalSet& eval_set) {
  SplitResults results{eval_set.name,        {}, eval_set.corpus, caveat_of(eval_set), findings_systems(eval_set),
                       eval_set.games.size()};
  if (!labels_lines(eval_set)) return results;
  results.systems = constant_systems(eval_set.games, eval_set.schema);
  for (const Submission& submission : eval_set.submissions)
    std::ranges::move(systems_of(submission, eval_set.games, eval_set.schema), std::back_inserter(results.systems));
  return results;
}

}  // namespace miva
