#include "models/formats/export.h"

#include <memory>

#include "base/progress.h"
#include "cli/command.h"
#include "infer/predictor.h"
#include "runs/ancestry.h"

namespace miva {

void add_export(const Command& miva) {
  struct Arguments {
    std::string run;
    std::string out;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command = miva.add("export", "Write a model as one TorchScript file");
  command.required("RUN", arguments->run, "A run folder");
  command.required("--out", arguments->out, "The file to write, such as model.pt");
  command.action([arguments] {
    const OutputFile out(arguments->out, kExportFile, {arguments->run});
    out.write(export_model(arguments->run, lineage_of(arguments->run)));
    note("wrote the {} model to {}", Predictor(arguments->run).spec().options.track, arguments->out);
  });
}

}  // namespace miva
