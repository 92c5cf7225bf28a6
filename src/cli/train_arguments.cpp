#include "cli/train_arguments.h"

namespace miva {

void TrainArguments::add_to(const Command& command) {
  command.required("CONFIG", config, "A JSON config, such as configs/benchmark.json");
  command.option("--data", data, "The data folder (for the benchmark, default: $MIVA_DATA, or datasets)");
  command.required("--out", out, "The folder to write");
  command.repeated("--set", settings, "KEY=VALUE in place of the config's, such as train.epochs=2; repeatable");
  command.option("--init", init, "A run or an export to fine-tune");
  command.device(device);
  command.flag("--overwrite", overwrite, "Replace what was trained into --out");
  video.add_to(command);
}

TrainRequest TrainArguments::request() const {
  return {.data = data, .out = out, .overwrite = overwrite, .video = video.source(), .init = init};
}

}  // namespace miva
