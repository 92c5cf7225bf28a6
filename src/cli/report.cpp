#include "report/report.h"

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "cli/system_arguments.h"
#include "cli/terminal.h"
#include "report/report_output.h"

namespace miva {
namespace {

struct ReportArguments : SystemArguments {
  std::optional<std::string> out;
  std::optional<std::string> columns;
  bool argmax = false;
};

void report(const ReportArguments& arguments) {
  const std::string page = arguments.out.value_or("report.html");
  const ReportOutput out(page);
  EvalRequest request = arguments.request();
  request.with_ablations = !arguments.argmax;
  if (arguments.argmax && request.runs.empty()) refuse("--argmax has no effect on files of predictions; leave it out");
  std::vector<EvalSet> eval_sets = predict_eval_sets(request);
  for (EvalSet& eval_set : eval_sets) {
    for (Submission& submission : eval_set.submissions) {
      if (!arguments.argmax || submission.argmax.empty()) continue;
      submission.seeds = std::exchange(submission.argmax, {});
      submission.rule = "argmax";
    }
  }
  // Dev is for choosing, and what a reader came for is the test games.
  std::ranges::stable_partition(
      eval_sets, [](const EvalSet& eval_set) { return !is_dev_name(eval_set.name) && !eval_set.is_pooled; });
  const ReportPage made = make_report(eval_sets, read_curves(request), arguments.columns.value_or(""));
  out.write(made);
  say("wrote {}{}\n", page,
      made.files.empty() ? ", with the viewer alone, since no line has a label"
                         : ", with its tables and charts also in " + out.folder().string());
}

}  // namespace

void add_report(const Command& miva) {
  const auto arguments = std::make_shared<ReportArguments>();
  const Command command =
      miva.add("report", "Write one HTML page that compares systems, with tables, charts and their games");
  arguments->add_to(command);
  command.option("--out", arguments->out, "The page to write (default: report.html)");
  command.flag("--argmax", arguments->argmax,
               "Show each run by its likeliest class alone, without the thresholds from dev");
  command.option("--columns", arguments->columns,
                 "The columns of the LaTeX tables, such as \"Macro-F1,95% interval,Lie AUC\"");
  command.action([arguments] { report(*arguments); });
}

}  // namespace miva
