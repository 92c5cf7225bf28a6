#include "train/sweep.h"

#include <memory>

#include "base/progress.h"
#include "cli/terminal.h"
#include "cli/train_arguments.h"
#include "report/sweep_figures.h"
#include "train/distributed/job.h"

namespace miva {

void add_sweep(const Command& miva) {
  struct Arguments : TrainArguments {
    SweepRequest sweep;
    std::vector<std::string> test_on;
    bool json = false;
    bool resume = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command =
      miva.add("sweep", "Train several seeds, folds or settings, a run to each rank; run it again to carry on");
  arguments->add_to(command);
  command.option("--seeds", arguments->sweep.seeds, 1, 1000, "How many, counted up from the config's");
  command.option("--folds", arguments->sweep.folds, 0, 1000, "Cross-validate by video over train and dev; 0 for none");
  command.repeated("--grid", arguments->sweep.grid, "KEY=VALUE,VALUE,... to try, such as train.epochs=2,3; repeatable");
  command.flag("--test", arguments->sweep.scores_tests,
               "Score the test games too: for figures to publish, never to choose by");
  command.repeated("--test-on", arguments->test_on,
                   "Score these other labelled games too, a transcript or a folder; repeatable");
  command.flag("--resume", arguments->resume, "Carry on, as is the default, and refuse --overwrite; for job scripts");
  command.excludes("--resume", "--overwrite");
  command.flag("--json", arguments->json, "Print sweep.json in place of the table");
  command.action([arguments] {
    SweepRequest& request = arguments->sweep;
    request.config = arguments->config;
    request.settings = arguments->all_settings();
    request.data = arguments->folders();
    request.test_on = {arguments->test_on.begin(), arguments->test_on.end()};
    request.each = arguments->request();
    run_job(arguments->device, request.each.out, [&](Ranks& ranks) {
      const Json result = sweep(request, ranks);
      if (!ranks.leads()) return;
      note("the table and its plots are in {}", (request.each.out / "figures").string());
      print_result(arguments->json ? json_text(result) : sweep_text(result));
    });
  });
}

}  // namespace miva
