#include <memory>

#include "base/progress.h"
#include "cli/games.h"
#include "cli/modality_arguments.h"
#include "infer/predictor.h"
#include "models/formats/export.h"

namespace miva {

void add_encode(const Command& miva) {
  struct Arguments {
    std::string model;
    std::string input;
    std::string out;
    FileArguments files;
    SourceArguments video;
    ModalityArguments modalities;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command = miva.add("encode", "Write the tensors that an export takes for each game");
  command.required("MODEL", arguments->model, kModelHelp);
  command.required("INPUT", arguments->input, kInputHelp);
  command.required("--out", arguments->out, "The file to write, for torch.load");
  arguments->files.add_to(command);
  arguments->video.add_to(command);
  arguments->modalities.add_to(command);
  command.action([arguments] {
    const OutputFile out(arguments->out, kInputsFile);
    const Predictor predictor(arguments->model);
    const auto games =
        read_games_for(predictor.spec(), arguments->input, arguments->files.options(),
                       {arguments->video.source(), arguments->modalities.folders(), arguments->modalities.claims});
    out.write(export_inputs(games, predictor.model()));
    note("wrote the inputs of {} games to {}", games.size(), arguments->out);
  });
}

}  // namespace miva
