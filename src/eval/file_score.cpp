#include "eval/file_score.h"

#include <algorithm>

#include "base/error.h"
#include "data/corpora/test_games.h"
#include "eval/line_ids.h"
#include "eval/predictions.h"

namespace miva {
namespace {

std::string benchmark_caveat(const std::vector<Game>& games) {
  for (const Game& game : games) {
    const TestGame* test = find_test_game(game.id);
    const Likeness likeness = compare_with_benchmark(game);
    if (test == nullptr || likeness == Likeness::kSame) continue;
    return fmt::format("These are not the benchmark's figures: {} has {}.", game.id,
                       likeness == Likeness::kOtherLabels
                           ? "other gold labels"
                           : fmt::format("{} rows, and not {}", game.labels.size(), test->lines));
  }
  for (const TestGame& test : kTestGames) {
    const auto is_it = [&](const Game& game) { return find_test_game(game.id) == &test; };
    const auto is_of_its_corpus = [&](const Game& game) {
      return find_test_game(game.id) != nullptr && find_test_game(game.id)->corpus == test.corpus;
    };
    if (std::ranges::any_of(games, is_of_its_corpus) && std::ranges::none_of(games, is_it))
      return fmt::format("These are not the benchmark's figures: {} is missing.", test.id);
  }
  return "";
}

FileScore score_predictions(const Predictions& predictions, const Schema& schema) {
  FileScore score{.schema = schema};
  const Answers answers = make_answers(predictions.games, predictions.lines);
  score.rows = answers.size();
  score.errors = score.rows - std::ranges::count_if(predictions.lines, &std::string::empty, &Prediction::error);
  score.unanswered = count_unanswered_lines(answers);
  score.summary = summarize({answers}, score.schema);
  score.answered = score.unanswered == 0 ? score.summary : summarize({answered_only(answers)}, score.schema);
  score.track = predictions.track;
  score.caveat = benchmark_caveat(predictions.games);
  return score;
}

}  // namespace

FileScore score_file(const fs::path& path, const std::string& encoding) {
  if (goes_by_line_id(path, encoding, /*has_gold=*/false))
    refuse("{} has no gold labels of its own; add --data DIR to supply them", path.string());
  const Schema schema = predictions_schema(path, encoding);
  const Predictions predictions = read_predictions(path, schema);
  if (!any_label(predictions.games, [](const Label& gold) { return gold != Label(); }))
    refuse("{} has no row to score; each needs a gold label under Truthfulness, or a line_id and --data",
           path.string());
  return score_predictions(predictions, schema);
}

SplitScores score_file_on(const fs::path& path, const std::vector<EvalSet>& gold, const std::string& encoding) {
  SplitScores scores;
  for (auto& [number, predictions] : answers_by_line_id(path, gold, encoding)) {
    predictions.games = gold[number].games;
    scores.emplace_back(gold[number].name, score_predictions(predictions, gold[number].schema));
  }
  return scores;
}

Json score_json(const SplitScores& scores) {
  Json json = format_header({"miva-scores", 1});
  for (const auto& [split, score] : scores) json["splits"][split] = score_json(score);
  return json;
}

Json score_json(const FileScore& score) {
  Json json = metrics_json(score.summary, score.schema, score.errors);
  if (score.unanswered > 0) json["benchmark_convention"] = metrics_json(score.answered, score.schema, score.errors);
  if (score.track) json["track"] = track_name(*score.track);
  if (!score.caveat.empty()) json["caveat"] = score.caveat;
  return json;
}

}  // namespace miva
