#include <memory>

#include "cli/command.h"
#include "cli/modality_arguments.h"
#include "cli/terminal.h"
#include "cli/video_arguments.h"
#include "infer/evaluation.h"
#include "report/comparison.h"
#include "runs/sweep_file.h"

namespace miva {

void add_eval(const Command& miva) {
  struct Arguments {
    std::vector<std::string> runs;
    std::optional<std::string> data;
    std::string device;
    std::string precision;
    bool dev_only = false;
    bool json = false;
    bool digest = false;
    bool corpora = false;
    FileArguments files;
    SourceArguments video;
    ModalityArguments modalities;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command = miva.add("eval", "Score runs on dev and test, beside the published figures");
  command.required("RUN", arguments->runs, "Run or sweep folders; seeds of one recipe are averaged");
  command.option("--data", arguments->data, "The data folder (default: the one that the run was trained from)");
  command.flag("--dev", arguments->dev_only, "Leave the test games unscored, as you should while choosing");
  command.flag("--digest", arguments->digest, "Print one short table, with a row for each recipe");
  command.flag("--corpora", arguments->corpora,
               "Print one table of runs on several corpora, beside chance and the published figures");
  command.flag("--json", arguments->json, "Print the metrics JSON of every system and split");
  command.device(arguments->device);
  command.precision(arguments->precision);
  arguments->files.add_encoding(command);
  arguments->video.add_to(command);
  arguments->modalities.add_to(command);
  command.excludes("--digest", "--json");
  for (const char* other : {"--digest", "--json", "--dev"}) command.excludes("--corpora", other);
  command.action([arguments] {
    EvalRequest request{.data = arguments->data, .dev_only = arguments->dev_only};
    request.runs = expand_sweeps({arguments->runs.begin(), arguments->runs.end()});
    request.sources = {arguments->video.source(choose_device(arguments->device)), arguments->modalities.folders(),
                       arguments->modalities.claims};
    request.encoding = arguments->files.options().encoding;
    request.precision = choose_precision(arguments->precision, request.sources.video.device);
    if (arguments->corpora) return print_result(corpora_text(evaluate_corpora(request)));
    const Comparison comparison = evaluate_runs(request);
    const auto as_text = arguments->digest ? comparison_digest : comparison_text;
    print_result(arguments->json ? json_text(comparison_json(comparison)) : as_text(comparison));
  });
}

}  // namespace miva
