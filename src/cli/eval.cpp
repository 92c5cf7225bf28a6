#include <memory>

#include "base/error.h"
#include "base/progress.h"
#include "cli/system_arguments.h"
#include "cli/terminal.h"
#include "eval/saved_predictions.h"
#include "report/comparison.h"

namespace miva {
namespace {

struct EvalArguments : SystemArguments {
  std::string precision;
  std::optional<std::string> predictions;
  bool json = false;
  bool digest = false;
  bool corpora = false;
};

void evaluate(const EvalArguments& arguments) {
  EvalRequest request = arguments.request();
  request.precision = choose_precision(arguments.precision, request.sources.video.device);
  if (request.precision != Precision::kFloat32 && request.runs.empty())
    refuse("--precision has no effect on files of predictions; leave it out");
  if (arguments.corpora && !request.files.empty())
    refuse("--corpora takes only runs; leave out {}", request.files.front().path.string());
  if (arguments.corpora) return print_result(corpora_text(evaluate_corpora(request)));
  std::optional<OutputFolder> saved;
  if (arguments.predictions) saved.emplace(*arguments.predictions);
  const std::vector<EvalSet> eval_sets = predict_eval_sets(request);
  const Comparison comparison = compare_systems(eval_sets);
  if (saved) {
    const auto files = predictions_files(eval_sets);
    for (const auto& [name, csv] : files) write_file(saved->draft() / name, csv);
    saved->commit();
    note("wrote {} files of predictions to {}", files.size(), arguments.predictions.value_or(""));
  }
  const auto as_text = arguments.digest ? comparison_digest : comparison_text;
  print_result(arguments.json ? json_text(comparison_json(comparison)) : as_text(comparison));
}

}  // namespace

void add_eval(const Command& miva) {
  const auto arguments = std::make_shared<EvalArguments>();
  const Command command =
      miva.add("eval", "Score runs and anyone's predictions on dev and test, beside the published figures");
  arguments->add_to(command);
  command.flag("--digest", arguments->digest, "Print one short table, with a row for each system");
  command.flag("--corpora", arguments->corpora,
               "Print one table of runs on several corpora, beside chance and the published figures");
  command.flag("--json", arguments->json, "Print the metrics JSON of every system and split");
  command.option("--predictions", arguments->predictions,
                 "A new folder, for a predictions CSV of each system, seed and split");
  command.precision(arguments->precision);
  command.excludes("--digest", "--json");
  for (const char* other : {"--digest", "--json", "--dev", "--predictions", "--games"})
    command.excludes("--corpora", other);
  command.action([arguments] { evaluate(*arguments); });
}

}  // namespace miva
