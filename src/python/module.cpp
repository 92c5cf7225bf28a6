// miva._core, which python/miva dresses in types and defaults. Each call takes first the screen that shows its
// progress.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "cli/program.h"
#include "data/corpus.h"
#include "eval/file_score.h"
#include "game/rules.h"
#include "infer/gold.h"
#include "python/call.h"
#include "python/model.h"
#include "runs/export_run.h"
#include "train/trainer.h"

namespace miva {
namespace {

namespace nb = nanobind;

void train_alone(nb::handle screen, const fs::path& config, const std::vector<std::string>& settings,
                 const fs::path& out, const std::vector<fs::path>& data, const std::optional<fs::path>& init,
                 const std::optional<fs::path>& videos, const std::optional<fs::path>& features,
                 const ModalityFolders& modalities, const std::string& device, bool resume, bool overwrite) {
  call_from_python(screen, [&] {
    TrainRequest request{
        .out = out, .overwrite = overwrite, .video = {videos, features}, .resume = resume, .init = init};
    request.config = read_config(config, with_modality_folders(settings, modalities));
    request.set_data(data);
    Ranks alone({}, choose_device(device));
    train(request, alone);
  });
}

std::string score(nb::handle screen, const fs::path& file, const std::string& encoding,
                  const std::optional<fs::path>& data, const std::optional<fs::path>& config) {
  return result_for_python(screen, [&] {
    if (!data && !config) return json_text(score_json(score_file(file, encoding)));
    return json_text(score_json(score_file_on(file, gold_sets({data, config}), encoding)).at("splits"));
  });
}

Grid dataset(nb::handle screen, const std::optional<fs::path>& data, const std::optional<fs::path>& config,
             const std::vector<std::string>& settings) {
  return result_for_python(screen, [&] { return exported_lines({data, config, settings}); });
}

void export_to(nb::handle screen, const fs::path& run, const fs::path& out) {
  call_from_python(screen, [&] { export_run(run, out); });
}

void simulate(nb::handle screen, const fs::path& out, int games, int seed) {
  call_from_python(screen, [&] {
    if (games < 1 || seed < 0) refuse("games is {} and seed is {}; expected at least 1 and 0", games, seed);
    write_simulated_corpus(default_rules().simulate({.games = games, .seed = seed}), default_rules().schema, out);
  });
}

int run_command(const std::vector<nb::bytes>& words, const fs::path& installed, const fs::path& certificates,
                const fs::path& python) {
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const nb::bytes& word : words) arguments.push_back(word.c_str());
  const nb::gil_scoped_release no_gil;
  return run_miva(static_cast<int>(arguments.size()), arguments.data(),
                  {.installed = installed, .certificates = certificates, .python = python});
}

void bind_all(nb::module_& module) {
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const auto optional = nb::arg().none();
  const auto given = nb::arg();
  module.def("train", train_alone, given, given, given, given, given, optional, optional, optional, given, given, given,
             given);
  module.def("score", score, given, given, given, optional, optional);
  module.def("dataset", dataset, given, optional, optional, given);
  module.def("export", export_to);
  module.def("simulate", simulate);
  module.def("main", run_command);
  bind_model(module);
}

}  // namespace
}  // namespace miva

NB_MODULE(_core, module) { miva::bind_all(module); }  // NOLINT: the macro's own names and casts
