#include "python/model.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <mutex>

#include "data/corpus_options.h"
#include "data/formats/json_rows.h"
#include "data/formats/record.h"
#include "data/formats/transcript.h"
#include "eval/players.h"
#include "infer/conversation.h"
#include "infer/transcripts.h"
#include "infer/vectors.h"
#include "models/formats/export.h"
#include "python/call.h"

namespace miva {
namespace {

namespace nb = nanobind;

// The games that Python names: in a file or folder, or as JSON Lines.
struct Source {
  std::optional<fs::path> path;
  std::string rows;
  std::string files;  // `FileOptions` as JSON
  std::optional<fs::path> videos;
  std::optional<fs::path> features;
  ModalityFolders modalities;
  std::optional<fs::path> claims;
};

struct SourceGames {
  std::vector<Game> games;
  std::vector<int> rows;  // of `Source::rows`, those that are lines, counted from 0
};

struct PythonModel {
  Predictor predictor;
  Device device;

  SourceGames read(const Source& source) const {
    const ModelSpec& spec = predictor.spec();
    const ModalitySources sources{
        {.videos = source.videos, .features = source.features, .device = device}, source.modalities, source.claims};
    Schema schema = spec.schema;
    Fields::read_all(parse_json(source.files, "the options"), "the options", schema.files);
    if (source.path) return {read_games_for(spec, *source.path, schema.files, sources)};
    const std::string name = "rows";
    const Sheet sheet = read_json_lines({name, source.rows, schema});
    SourceGames read{sheet_games(sheet, schema)};
    refuse_unused_speakers(read.games, schema.files);
    for (const Game& game : read.games) {
      for (const size_t row : game.rows) read.rows.push_back(sheet.rows()[row].number - 1);
    }
    std::ranges::sort(read.rows);
    add_modalities_for(spec, read.games, name, sources);
    return read;
  }
};

struct PythonGame {
  PythonGame(const Predictor& predictor, const Roster& roster) : conversation(predictor, roster) {}

  Conversation conversation;
  std::mutex mutex;  // as the GIL is not held
};

std::shared_ptr<PythonModel> load(nb::handle screen, const fs::path& path, const std::string& wanted,
                                  const std::string& precision) {
  return result_for_python(screen, [&] {
    const Device device = choose_device(wanted);
    return std::make_shared<PythonModel>(Predictor(path, {device, choose_precision(precision, device)}), device);
  });
}

std::pair<Grid, std::vector<int>> predict(const PythonModel& model, nb::handle screen, const Source& source,
                                          bool argmax) {
  return result_for_python(screen, [&] {
    const ModelSpec& spec = model.predictor.spec();
    refuse_unless_judges_lines(spec);
    const auto [games, rows] = model.read(source);
    const std::vector<Prediction> predictions = predict_games(model.predictor, games, argmax).lines;
    return std::pair{predictions_grid(games, predictions, spec.schema, spec.options.track), rows};
  });
}

Grid predict_players(const PythonModel& model, nb::handle screen, const Source& source) {
  return result_for_python(screen, [&] {
    const ModelSpec& spec = model.predictor.spec();
    refuse_unless_judges_players(spec);
    const std::vector<Game> games = model.read(source).games;
    return players_grid(games, predict_games(model.predictor, games, /*argmax=*/false).players, spec.schema,
                        spec.options.track);
  });
}

nb::bytes encode(const PythonModel& model, nb::handle screen, const Source& source) {
  const std::string archive =
      result_for_python(screen, [&] { return export_inputs(model.read(source).games, model.predictor.model()); });
  return nb::bytes(archive.data(), archive.size());
}

auto vectors(const PythonModel& model, nb::handle screen, const Source& source) {
  std::vector<std::tuple<std::string, int64_t, nb::bytes>> named;
  for (const auto& [name, width, bytes] :
       result_for_python(screen, [&] { return vectors_of(model.predictor, model.read(source).games); }))
    named.emplace_back(name, width, nb::bytes(bytes.data(), bytes.size()));
  return named;
}

std::shared_ptr<PythonGame> start_game(const PythonModel& model, nb::handle screen, const std::string& record) {
  return result_for_python(screen, [&] {
    Game game;
    read_record(parse_json(record, "the game"), "the game", game);
    return std::make_shared<PythonGame>(model.predictor, game.table.roster);
  });
}

auto add_line(PythonGame& game, nb::handle screen, const std::string& speaker, const std::string& text,
              const std::string& timestamp, const std::map<std::string, double>& numbers,
              const std::map<std::string, std::vector<float>>& modalities, bool keeps) {
  Line line{.speaker = speaker, .text = text, .timestamp = timestamp};
  for (const auto& [name, values] : modalities) line.set_modality(name, values);
  const NamedVerdict verdict = result_for_python(screen, [&] {
    const std::scoped_lock lock(game.mutex);
    return keeps ? game.conversation.add(line, numbers) : game.conversation.judge(line, numbers);
  });
  return std::tuple{verdict.veracity, verdict.probabilities, verdict.strategies, verdict.reasoning};
}

void add_event(PythonGame& game, nb::handle screen, const std::string& kind, const std::string& speaker,
               const std::vector<std::string>& targets, const std::string& outcome) {
  call_from_python(screen, [&] {
    const std::scoped_lock lock(game.mutex);
    game.conversation.add(Event{kind, {.speaker = speaker}, targets, outcome});
  });
}

std::vector<NamedPlayerVerdict> live_players(PythonGame& game, nb::handle screen) {
  return result_for_python(screen, [&] {
    const std::scoped_lock lock(game.mutex);
    return game.conversation.players();
  });
}

// Each modality with the names of its features. Those that have none go by their numbers.
std::vector<std::pair<std::string, std::vector<std::string>>> feature_names(const PythonModel& model) {
  std::vector<std::pair<std::string, std::vector<std::string>>> named;
  for (const Modality& modality : model.predictor.spec().modalities) {
    if (!modality.is_used()) continue;
    std::vector<std::string>& names = named.emplace_back(modality.name, modality.features).second;
    while (std::ssize(names) < modality.width) names.push_back(std::to_string(names.size()));
  }
  return named;
}

}  // namespace

void bind_model(nb::module_& module) {
  using OptionalPath = std::optional<fs::path>;
  nb::class_<Source>(module, "Source")
      .def(
          nb::init<OptionalPath, std::string, std::string, OptionalPath, OptionalPath, ModalityFolders, OptionalPath>(),
          nb::arg().none(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg().none());
  nb::class_<PythonGame>(module, "Game").def("add", add_line).def("add_event", add_event).def("players", live_players);
  nb::class_<PythonModel>(module, "Model")
      .def_prop_ro("classes", [](const PythonModel& model) { return model.predictor.spec().schema.classes; })
      .def_prop_ro("strategies", [](const PythonModel& model) { return model.predictor.spec().schema.strategies; })
      .def_prop_ro("teams", [](const PythonModel& model) { return model.predictor.spec().schema.teams; })
      .def_prop_ro("track", [](const PythonModel& model) { return track_name(model.predictor.spec().options.track); })
      .def_prop_ro("device", [](const PythonModel& model) { return model.device.name(); })
      .def_prop_ro("modalities", feature_names)
      .def("predict", predict)
      .def("predict_players", predict_players)
      .def("encode", encode)
      .def("vectors", vectors)
      .def("game", start_game);
  module.def("load", load);
}

}  // namespace miva
