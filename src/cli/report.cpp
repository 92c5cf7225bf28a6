#include "report/report.h"

#include <memory>

#include "cli/modality_arguments.h"
#include "cli/terminal.h"
#include "cli/video_arguments.h"
#include "infer/evaluation.h"
#include "report/report_output.h"
#include "runs/sweep_file.h"

namespace miva {
namespace {

struct ReportArguments {
  std::vector<std::string> sources;
  std::optional<std::string> out;
  std::optional<std::string> data;
  std::string device;
  bool dev_only = false;
  FileArguments files;
  SourceArguments video;
  ModalityArguments modalities;
};

void report(const ReportArguments& arguments) {
  const std::string page = arguments.out.value_or("report.html");
  const ReportOutput out(page);
  std::vector<fs::path> runs;
  std::vector<std::pair<std::string, fs::path>> files;
  for (const std::string& source : arguments.sources) {
    const size_t equals = fs::exists(source) ? std::string::npos : source.find('=');
    if (fs::is_directory(source)) {
      runs.emplace_back(source);
    } else {
      files.emplace_back(equals == std::string::npos ? "" : source.substr(0, equals), source.substr(equals + 1));
    }
  }
  if (runs.empty() && arguments.dev_only) refuse("--dev has no effect on files of predictions; leave it out");
  const std::string encoding = arguments.files.options().encoding;
  std::vector<EvalSet> early;
  enter_files(files, early, encoding);  // so that a bad file is refused before the runs are scored

  runs = expand_sweeps(runs);
  const ModalitySources sources{arguments.video.source(choose_device(arguments.device)), arguments.modalities.folders(),
                                arguments.modalities.claims};
  std::vector<EvalSet> eval_sets =
      predict_eval_sets({runs, arguments.data, arguments.dev_only, sources, encoding, /*with_ablations=*/true});
  enter_files(files, eval_sets, encoding);
  // Dev is for choosing, and what a reader came for is the test games.
  std::ranges::stable_partition(eval_sets,
                                [](const EvalSet& eval_set) { return eval_set.name != "dev" && !eval_set.is_pooled; });

  out.write(make_report(eval_sets, read_curves(runs)));
  say("wrote {}, with its tables and charts also in {}\n", page, out.folder().string());
}

}  // namespace

void add_report(const Command& miva) {
  const auto arguments = std::make_shared<ReportArguments>();
  const Command command = miva.add("report", "Write one HTML page of tables, charts and games");
  command.required("RUN", arguments->sources, "Run or sweep folders, and predictions as FILE.csv or NAME=FILE.csv");
  command.option("--out", arguments->out, "The page to write (default: report.html)");
  command.option("--data", arguments->data, "The data folder (default: the one that each run was trained from)");
  command.flag("--dev", arguments->dev_only, "Leave the runs' test games unscored, as you should while choosing");
  command.device(arguments->device);
  arguments->files.add_encoding(command);
  arguments->video.add_to(command);
  arguments->modalities.add_to(command);
  command.action([arguments] { report(*arguments); });
}

}  // namespace miva
