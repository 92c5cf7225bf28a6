#include <memory>

#include "cli/command.h"
#include "eval/predictions.h"
#include "eval/tables.h"

namespace miva {
namespace {

struct Arguments {
  std::string file;
  bool json = false;
};

void score(const Arguments& arguments) {
  const Schema schema = predictions_schema(arguments.file);
  const Predictions predictions = read_predictions(arguments.file, schema);
  const Summary summary = summarize({predictions.answers}, schema);
  if (arguments.json) {
    Json json = metrics_json(summary, schema, predictions.errors);
    if (predictions.track) json["track"] = *predictions.track;
    fmt::print("{}", json_text(json));
    return;
  }
  if (predictions.track) fmt::print("These are an oracle's predictions: it was told what each speaker knew.\n");
  fmt::print("{} lines of {} games scored; {} left out for an error, {} without a gold label\n\n{}\n{}\n{}",
             summary.lines, summary.games, predictions.errors, predictions.answers.size() - summary.lines,
             markdown_table(figures_table(summary)), markdown_table(confusion_table(summary, schema)),
             markdown_table(by_strategy_table(summary, schema)));
}

}  // namespace

void add_score(const Command& miva) {
  const auto arguments = std::make_shared<Arguments>();
  const Command command = miva.add("score", "Score anyone's predictions CSV with the benchmark's metrics");
  command.required("FILE", arguments->file, "A predictions CSV");
  command.flag("--json", arguments->json, "Print the benchmark's metrics JSON");
  command.action([arguments] { score(*arguments); });
}

}  // namespace miva
