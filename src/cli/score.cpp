#include <memory>

#include "base/progress.h"
#include "base/text.h"
#include "cli/command.h"
#include "eval/contest.h"
#include "eval/tables.h"

namespace miva {
namespace {

struct ScoreArguments {
  std::string file;
  bool json = false;
};

void score(const ScoreArguments& arguments) {
  const Schema schema = predictions_schema(arguments.file);
  const Predictions predictions = read_predictions(arguments.file, schema);
  const Summary summary = summarize({predictions.answers}, schema);
  const std::string fallback = schema.classes[fallback_class(schema)];
  const Summary with_errors =
      predictions.errors == 0
          ? summary
          : summarize({make_answers(predictions.games, predictions.lines, schema, fallback_class(schema))}, schema);
  if (arguments.json) {
    Json json = metrics_json(summary, schema, predictions.errors);
    if (predictions.errors > 0) json["with_errors_as_" + snake_case(fallback)] = metrics_json(with_errors, schema);
    if (predictions.track) json["track"] = *predictions.track;
    print_result(json_text(json));
    return;
  }
  if (predictions.track) say("These are an oracle's predictions: it was told what each speaker knew.\n");
  say("{} lines of {} games scored; {} left out for an error, {} without a gold label\n\n{}\n{}\n{}", summary.lines,
      summary.games, predictions.errors, predictions.answers.size() - summary.lines,
      markdown_table(figures_table(summary)), markdown_table(confusion_table(summary, schema)),
      markdown_table(by_strategy_table(summary, schema)));
  if (predictions.errors > 0)
    say("\nWith the errors counted as {}:\n\n{}", fallback, markdown_table(figures_table(with_errors)));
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
