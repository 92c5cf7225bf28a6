#include <algorithm>
#include <memory>

#include "base/progress.h"
#include "base/text.h"
#include "cli/command.h"
#include "data/corpora/test_games.h"
#include "eval/contest.h"
#include "report/tables.h"

namespace miva {
namespace {

struct ScoreArguments {
  std::string file;
  bool json = false;
};

// How the file differs from the benchmark, if it has games by the names of its test games.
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

void score(const ScoreArguments& arguments) {
  const Schema schema = predictions_schema(arguments.file);
  const Predictions predictions = read_predictions(arguments.file, schema);
  const Answers answers = make_answers(predictions.games, predictions.lines);
  const Summary summary = summarize({answers}, schema);
  const size_t errors =
      predictions.lines.size() - std::ranges::count_if(predictions.lines, &std::string::empty, &Prediction::error);
  const size_t unanswered = count_unanswered_lines(answers);
  const Summary answered = unanswered == 0 ? summary : summarize({answered_only(answers)}, schema);
  const std::string caveat = benchmark_caveat(predictions.games);

  if (arguments.json) {
    Json json = metrics_json(summary, schema, errors);
    if (unanswered > 0) json["benchmark_convention"] = metrics_json(answered, schema, errors);
    if (predictions.track) json["track"] = *predictions.track;
    if (!caveat.empty()) json["caveat"] = caveat;
    print_result(json_text(json));
    return;
  }
  if (!caveat.empty()) say("{}\n", caveat);
  if (predictions.track) say("These are an oracle's predictions: it was told what each speaker knew.\n");
  say("{} lines of {} games scored, {} of them unanswered and so wrong; {} without a gold label\n\n{}\n{}\n{}",
      summary.lines, summary.games, unanswered, answers.size() - summary.lines, markdown_table(figures_table(summary)),
      markdown_table(confusion_table(summary, schema)), markdown_table(by_strategy_table(summary, schema)));
  if (unanswered > 0)
    say("\nBy the benchmark's convention, which leaves out what is unanswered:\n\n{}",
        markdown_table(figures_table(answered)));
}

}  // namespace

void add_score(const Command& miva) {
  const auto arguments = std::make_shared<ScoreArguments>();
  const Command command = miva.add("score", "Score anyone's predictions CSV with the benchmark's metrics");
  command.required("FILE", arguments->file, "A predictions CSV");
  command.flag("--json", arguments->json, "Print the benchmark's metrics JSON");
  command.action([arguments] { score(*arguments); });
}

}  // namespace miva
