#include "cli/program.h"

#include <cstdlib>

#include "cli/command.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "models/runtime.h"

namespace miva {

int run_miva(int count, const char* const* arguments, Context context) {
  show_on_terminal(context);
  stop_on_signals(context);
  const UseContext ours(std::move(context));
  keep_freed_memory();
  // A bad video is reported in our words, once, and not in FFmpeg's for every packet.
  ::setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", /*replace=*/0);
  return run_program(count, arguments, [](const Command& miva) {
    add_data(miva);
    add_simulate(miva);
    add_tracks(miva);
    add_extract(miva);
    add_prepare(miva);
    add_train(miva);
    add_sweep(miva);
    add_predict(miva);
    add_export(miva);
    add_encode(miva);
    add_score(miva);
    add_eval(miva);
    add_report(miva);
    add_llm(miva);
    add_annotate(miva);
    add_claims(miva);
  });
}

}  // namespace miva
