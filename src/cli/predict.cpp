#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/progress.h"
#include "cli/command.h"
#include "cli/video_arguments.h"
#include "data/corpus.h"
#include "eval/predictions.h"
#include "infer/predictor.h"
#include "models/runtime.h"
#include "train/sources.h"

namespace miva {
namespace {

struct Arguments {
  std::string model;
  std::string input;
  std::string out;
  std::string device;
  bool argmax = false;
  SourceArguments video;
};

void predict(const Arguments& arguments) {
  set_up_runtime(0);
  const Predictor predictor(arguments.model, /*cache_vectors=*/false, choose_device(arguments.device));
  ModelSpec spec = predictor.spec();
  if (arguments.argmax) spec.thresholds = {};
  auto games = read_corpus(arguments.input, spec.schema);
  for (const Game& game : games) {
    if (fs::exists(arguments.out) && fs::equivalent(arguments.out, game.source)) {
      refuse("--out {} is one of the transcripts; choose another file", arguments.out);
    }
  }
  if (const VideoSource video = arguments.video.source()) {
    add_video(games, arguments.input, video, spec);
  } else if (spec.video) {
    note("this model can also see the speaker; add --videos DIR to let it");
  }
  std::vector<Verdict> verdicts;
  const auto lines = static_cast<double>(count_lines(games));
  for (Progress progress("predicting"); const Game& game : games) {
    std::ranges::move(predictor.predict(game), std::back_inserter(verdicts));
    progress.update(static_cast<double>(verdicts.size()) / lines);
  }
  write_file(arguments.out, predictions_csv(games, verdicts, spec));
  note("wrote {} {}predictions to {}", verdicts.size(), spec.options.is_oracle() ? "oracle " : "", arguments.out);
}

}  // namespace

void add_predict(const Command& miva) {
  const auto arguments = std::make_shared<Arguments>();
  const Command command = miva.add("predict", "Write a verdict for every line, in the benchmark's predictions CSV");
  command.required("MODEL", arguments->model, "A run folder");
  command.required("INPUT", arguments->input, "A transcript, a folder of them, or a corpus such as mida/ego4d");
  command.required("--out", arguments->out, "The CSV file to write");
  command.flag("--argmax", arguments->argmax, "Leave out the thresholds and calibration from dev");
  command.device(arguments->device);
  arguments->video.add_to(command);
  command.action([arguments] { predict(*arguments); });
}

}  // namespace miva
