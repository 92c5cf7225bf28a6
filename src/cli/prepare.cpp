#include <memory>

#include "cli/command.h"
#include "cli/terminal.h"
#include "runs/sources.h"

namespace miva {

void add_prepare(const Command& miva) {
  struct Arguments {
    std::string config;
    std::optional<std::string> data;
    std::vector<std::string> settings;
    bool video = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command = miva.add("prepare", "Download all that a config needs, for nodes without a network");
  command.required("CONFIG", arguments->config, "A JSON config, such as configs/benchmark.json");
  command.option("--data", arguments->data, "Where the benchmark goes (default: $MIVA_DATA, or datasets)");
  command.repeated("--set", arguments->settings, "KEY=VALUE in place of the config's; repeatable");
  command.flag("--video", arguments->video, "Get the video models even if the config can do without");
  command.action([arguments] {
    download_for(read_config(arguments->config, arguments->settings), arguments->data, arguments->video);
    say("{} can now be trained without a network\n", arguments->config);
  });
}

}  // namespace miva
