#include <memory>

#include "cli/command.h"
#include "cli/video_arguments.h"
#include "train/trainer.h"

namespace miva {

void add_train(const Command& miva) {
  struct Arguments {
    std::string config;
    std::optional<std::string> data;
    std::string out;
    std::vector<std::string> settings;
    bool overwrite = false;
    SourceArguments video;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command = miva.add("train", "Train a model");
  command.required("CONFIG", arguments->config, "A JSON config, such as configs/benchmark.json");
  command.option("--data", arguments->data, "The data folder (for the benchmark, default: $MIVA_DATA, or datasets)");
  command.required("--out", arguments->out, "The run folder to write");
  command.repeated("--set", arguments->settings,
                   "KEY=VALUE in place of the config's, such as train.epochs=2; repeatable");
  command.flag("--overwrite", arguments->overwrite, "Replace the run that is in --out");
  arguments->video.add_to(command);
  command.action([arguments] {
    const Json summary = train({.config = read_config(arguments->config, arguments->settings),
                                .data = arguments->data,
                                .out = arguments->out,
                                .overwrite = arguments->overwrite,
                                .video = arguments->video.source()});
    fmt::print("{} holds epoch {}, the best on dev, after {} s\n", arguments->out, summary["best"]["epoch"].get<int>(),
               summary["seconds"].get<long>());
  });
}

}  // namespace miva
