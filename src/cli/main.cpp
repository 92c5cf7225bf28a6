#include "cli/command.h"

int main(int count, char** arguments) {
  return miva::run_program(count, arguments, [](const miva::Command& miva) {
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
  });
}
