
#include <memory>

#include "cli/command.h"
#include "runs/export_run.h"

namespace miva {

void add_export(const Command& miva) {
  struct Arguments {
    std::string run;
    std::string out;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command = miva.add("export", "Write a model as one ONNX or TorchScript file");
  command.required("RUN", arguments->run, "A run folder");
  command.required("--out", arguments->out, "The file to write: model.onnx, or model.pt for TorchScript");
  command.action([arguments] { export_run(arguments->run, arguments->out); });
}

}  // namespace miva
