#pragma once

#include <string>
#include <vector>

#include "data/track.h"
#include "eval/findings.h"
#include "eval/predictions.h"
#include "eval/summary.h"

namespace miva {

using Seeds = std::vector<std::vector<Prediction>>;  // for each seed, a prediction for each line

// One system's answers to the lines of a set of games.
struct Submission {
  std::string name;
  std::string rule;
  std::string sees;
  std::optional<Track> track = Track::kPublic;  // nothing if a file does not say
  Seeds seeds;
  Seeds argmax;                          // the same without thresholds, if it is a run of ours
  std::map<std::string, Seeds> without;  // and with each of its modalities left out, if that was asked for
  std::vector<Findings> findings;        // for each seed, if it is a run of ours that has a ledger
};

// Systems on the same games.
struct EvalSet {
  std::string name;  // as for `SplitResults`, or after a file
  Schema schema;
  std::vector<Game> games;
  bool simulated = false;
  bool is_benchmark = false;
  std::string corpus;  // "Ego4D" or "YouTube", if the games are among the benchmark's test games, gold labels and all

  std::vector<Submission> submissions;
  bool is_pooled = false;  // its games are the held-out folds of a cross-validation
};

// "dev", or "Ego4D dev" for a run whose `data.train_on` keeps that part of the benchmark.
std::string dev_name(const std::string& train_on);
bool is_dev_name(std::string_view name);

constexpr const char* kVotesSystem = "the table's votes";
constexpr const char* kAsBenchmarkScores =
    "as the benchmark scores";  // ends the rule of a row without the unanswered lines

// The figures of a set of games.
struct SplitResults {
  std::string name;             // "dev", "cross-validation", "test", "Ego4D" or "YouTube"
  std::vector<System> systems;  // none if no line has a label
  std::string corpus;           // whose published figures stand beside them, if any
  std::string caveat;
  std::vector<System> findings;  // of claims and players, beside chance and the votes; see `summarize_findings`
  size_t games = 0;
};

struct Comparison {
  Schema schema;
  bool simulated = false;
  bool is_benchmark = false;
  std::vector<SplitResults> splits;
};

std::string full_name(const Submission& submission);  // as in "miva (text + state)"
std::string row_name(
    const Submission& submission);  // of the row for its `seeds`, as in "miva, 3 seeds (text + state), tuned"
std::vector<Answers> answers_of_seeds(const Seeds& seeds, const std::vector<Game>& games);

// Its rows in a table: by argmax and tuned, or with and without the lines that it did not answer.
std::vector<System> systems_of(const Submission& submission, const std::vector<Game>& games, const Schema& schema);
// Its row as it is, and one for each modality that was left out. None if no modality was.
std::vector<System> ablations_of(const Submission& submission, const std::vector<Game>& games, const Schema& schema);
std::vector<System> constant_systems(const std::vector<Game>& games, const Schema& schema);  // one answer to all lines
std::vector<System> findings_systems(const EvalSet& eval_set);  // see `SplitResults::findings`
bool labels_lines(const EvalSet& eval_set);                     // and not only players
SplitResults results_of(const EvalSet& eval_set);               // after the constant systems

// `name`, if that is "Ego4D" or "YouTube" and none of the games has other gold labels than the benchmark's.
std::string checked_corpus(const std::string& name, const std::vector<Game>& games);
bool are_simulated(const std::vector<Game>& games);  // by their names, where no corpus.json says
bool has_the_papers_lines(const EvalSet& eval_set);
std::string caveat_of(const EvalSet& eval_set);  // what a reader of its figures must know, if anything

}  // namespace miva
