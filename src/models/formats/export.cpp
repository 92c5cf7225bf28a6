#include "models/formats/export.h"

#include <ATen/ops/tensor.h>
#include <caffe2/serialize/inline_container.h>
#include <fmt/ranges.h>
#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/frontend/tracer.h>
#include <torch/csrc/jit/serialization/export.h>
#include <torch/csrc/jit/serialization/import.h>
#include <torch/csrc/jit/serialization/pickler.h>

#include <sstream>

#include "base/json.h"
#include "base/text.h"
#include "models/formats/upgrade.h"
#include "models/inputs/whole_game.h"

namespace miva {
namespace {

namespace jit = torch::jit;

constexpr Format kExportFormat{"miva-export", 1};
constexpr Format kInputsFormat{"miva-inputs", 1};

// The traced halves, with what `calibrated` and `decide` do after the second.
constexpr const char* kMethods = R"(
def read(self, inputs: Dict[str, Tensor]) -> Dict[str, Tensor]:
    seats, vectors, tags = self.traced_read({})
    return {{"seats": seats, "vectors": vectors, "tags": tags}}

def forward(self, inputs: Dict[str, Tensor]) -> Dict[str, Tensor]:
    return self.judge(self.read(inputs), inputs)

def judge(self, reading: Dict[str, Tensor], inputs: Dict[str, Tensor]) -> Dict[str, Tensor]:
    veracity, strategies = self.traced_judge(reading["seats"], reading["vectors"], {})
    lie = torch.sigmoid(self.calibration[2] * (veracity[:, 1] - veracity[:, 0]) + self.calibration[3])
    probabilities = torch.stack([1 - lie, lie], 1)
    if len(self.classes) == 3:
        odds = torch.logaddexp(veracity[:, 0], veracity[:, 1]) - veracity[:, 2]
        claim = torch.sigmoid(self.calibration[0] * odds + self.calibration[1]).unsqueeze(1)
        probabilities = torch.cat([claim * probabilities, 1 - claim], 1)
    return {{
        "probabilities": probabilities,
        "veracity": torch.argmax(veracity + self.class_offsets, 1),
        "strategy_probabilities": torch.sigmoid(strategies),
        "strategies": torch.sigmoid(strategies) > self.strategy_thresholds
    }}
)";

constexpr const char* kPlayersMethod = R"(
def judge_players(self, inputs: Dict[str, Tensor]) -> Tensor:
    return torch.softmax(self.traced_players(inputs["players"])[0], 1)
)";

// Both files are ZIP archives that hold their format's name uncompressed.
bool is_archive_with(std::string_view bytes, std::string_view format) {
  return bytes.starts_with("PK") && bytes.find(format) != std::string_view::npos;
}

std::string attribute_name(const std::string& name) { return replace_all(name, ".", "__"); }

struct EncodedGame {
  Inputs inputs;
  std::vector<std::string> players;
};

// The state follows from the tagger's claims, and the players' rows from the lines' vectors, so the game is read for
// this.
EncodedGame encode_game(const Game& game, const Model& model) {
  WholeGame whole(game, model);
  whole.keep_ledger(model.spec.claims == ClaimSource::kTagger || model.spec.players_have_talk ? whole.read()
                                                                                              : Reading());
  const Passage passage{.game = &whole.lines(), .end = whole.lines().tokens.size()};
  EncodedGame encoded{make_inputs({&passage, 1}, model), players_of(whole.seating())};
  if (!model.spec.player_features.empty())
    encoded.inputs.judge.players = player_inputs(whole.tracker(), whole.seating());
  return encoded;
}

void add_decision_rule(const ModelSpec& spec, jit::Module& module) {
  const auto add = [&](const char* name, const std::vector<double>& values, size_t count, double fallback) {
    module.register_buffer(name, at::tensor(values.empty() ? std::vector(count, fallback) : values).to(at::kFloat));
  };
  const auto& [offsets, strategies, calibration] = spec.thresholds;
  add("class_offsets", offsets, spec.schema.classes.size(), 0);
  add("strategy_thresholds", strategies, spec.schema.strategies.size(), 0.5);
  add("calibration", {calibration.claim.slope, calibration.claim.shift, calibration.lie.slope, calibration.lie.shift},
      0, 0);
  module.register_attribute("classes", c10::ListType::ofStrings(), spec.schema.classes);
  module.register_attribute("strategies", c10::ListType::ofStrings(), spec.schema.strategies);
  module.register_attribute("track", c10::StringType::get(), track_name(spec.options.track));
  module.register_attribute("teams", c10::ListType::ofStrings(), spec.schema.teams);
}

// The network asks no tensor for its size, so a trace of any game serves for all. `run` reads the `arguments`.
void trace_method(const char* name, const NamedInputs& arguments, const std::function<std::vector<at::Tensor>()>& run,
                  jit::Module& module) {
  std::vector<std::string> names;
  jit::Stack examples;
  for (const auto& [argument, tensor] : arguments) {
    names.push_back(argument);
    examples.emplace_back(*tensor);
  }
  const auto run_traced = [&](const jit::Stack& traced) -> jit::Stack {
    for (auto value = traced.begin(); const auto& [argument, tensor] : arguments) *tensor = (value++)->toTensor();
    const std::vector<at::Tensor> results = run();
    return {c10::ivalue::Tuple::create(std::vector<c10::IValue>(results.begin(), results.end()))};
  };
  const auto no_names = [](const at::Tensor&) { return ""; };
  const auto graph =
      jit::tracer::trace(examples, run_traced, no_names, /*strict=*/true, /*force_outplace=*/true, &module, names)
          .first->graph;
  module.type()->addMethod(module._ivalue()->compilation_unit()->create_function(
      c10::QualifiedName(module.type()->name().value_or("Miva"), name), graph));
}

std::string as_arguments(const NamedInputs& inputs) {
  std::string text;
  for (const auto& [name, tensor] : inputs) text += fmt::format("{}inputs[\"{}\"]", text.empty() ? "" : ", ", name);
  return text;
}

void add_methods(const Model& model, jit::Module& module) {
  const Network& network = *model.network;
  const Pass pass{.kernels = kPortable};
  Inputs inputs = encode_game(example_game(), model).inputs;
  at::Tensor players = std::exchange(inputs.judge.players, {});

  Reading reading;
  trace_method(
      "traced_read", named_inputs(inputs.text),
      [&]() -> std::vector<at::Tensor> {
        at::Tensor memory = network.empty_reading_memory();
        reading = network.read(inputs.text, memory, pass);
        const at::Tensor nothing = zeros_as(reading.seats).unsqueeze(1).slice(1, 0, 0);  // [lines, 0]
        if (!reading.vectors.defined()) reading.vectors = nothing;
        return {reading.seats, reading.vectors, reading.tags.defined() ? reading.tags : nothing};
      },
      module);

  NamedInputs judged = {{"seats", &reading.seats}, {"vectors", &reading.vectors}};
  std::ranges::move(named_inputs(inputs.judge), std::back_inserter(judged));
  trace_method(
      "traced_judge", judged,
      [&]() -> std::vector<at::Tensor> {
        Memory memory = network.empty_memory();
        const Outputs outputs = network.judge(reading, inputs.judge, memory, pass);
        return {outputs.veracity, outputs.strategies};
      },
      module);
  module.define(
      fmt::format(kMethods, as_arguments(named_inputs(inputs.text)), as_arguments(named_inputs(inputs.judge))));

  if (!players.defined()) return;
  trace_method(
      "traced_players", {{"players", &players}}, [&] { return std::vector{network.judge_players(players)}; }, module);
  module.define(kPlayersMethod);
}

c10::impl::GenericDict dictionary(const std::vector<std::pair<std::string, c10::IValue>>& entries) {
  c10::impl::GenericDict result(c10::StringType::get(), c10::AnyType::get());
  for (const auto& [key, value] : entries) result.insert(key, value);
  return result;
}

}  // namespace

constexpr OutputKind kExportFile{"an export",
                                 [](std::string_view bytes) { return is_archive_with(bytes, kExportFormat.name); }};
constexpr OutputKind kInputsFile{"a file of inputs",
                                 [](std::string_view bytes) { return is_archive_with(bytes, kInputsFormat.name); }};

Game example_game() {
  return {.table = {.roster = {{"A", "B"}}, .lines = {{"A", "Who are you?"}, {"B", "Not A."}}},
          .secrets = {.dealt = {"?", "?"}}};
}

std::string export_model(const Model& model) {
  const c10::NoGradGuard no_gradients;
  jit::Module module("Miva");
  module.register_attribute("training", c10::BoolType::get(), false);
  for (const auto& [name, tensor] : all_tensors(*model.network)) module.register_buffer(attribute_name(name), tensor);
  add_decision_rule(model.spec, module);
  add_methods(model, module);

  std::ostringstream bytes;
  module.save(bytes, {{"export.json", json_text(format_header(kExportFormat))},
                      {"model.json", json_text(model_json(model))},
                      {tokenizer_file(model.tokenizer->kind()), model.tokenizer->bytes()}});
  return std::move(bytes).str();
}

std::unique_ptr<Model> load_export(const fs::path& path) {
  const std::string place = path.string();
  if (path.extension() == ".onnx")
    refuse("{} is for ONNX Runtime, and miva does not open it; name the run folder, or a .pt export", place);
  jit::ExtraFilesMap files = {{"export.json", ""}, {"model.json", ""}, {"tokenizer.model", ""}, {"tokenizer.json", ""}};
  NamedTensors weights;
  try {
    for (const auto& [name, tensor] : jit::load(place, at::kCPU, files).named_buffers()) {
      // The other buffers follow from the spec.
      const std::string ours = replace_all(name, "__", ".");
      if (ours != name && !is_constant(ours) && !is_earlier_constant(ours)) weights[ours] = tensor;
    }
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    files.clear();
  }
  if (files["export.json"].empty())
    refuse("{} is damaged, or is not a file that `miva export` wrote; name one that is, or a run folder", place);
  check_format(parse_json(files["export.json"], place), kExportFormat, place);
  const Json description = parse_json(files["model.json"], place);
  return assemble_model(description, files[tokenizer_file_of(description)], weights, place);
}

std::string export_inputs(const std::vector<Game>& games, const Model& model) {
  c10::impl::GenericList list(c10::AnyType::get());
  for (const Game& game : games) {
    c10::impl::GenericList lines(c10::AnyType::get());
    for (const Line& line : game.table.lines)
      lines.push_back(dictionary({{"speaker", line.speaker}, {"line", line.text}}));
    auto [inputs, players] = encode_game(game, model);
    c10::impl::GenericList names(c10::AnyType::get());
    for (const std::string& player : players) names.push_back(player);
    auto tensors = dictionary({});
    for (const auto& [name, tensor] : named_inputs(inputs)) tensors.insert(name, *tensor);
    list.push_back(dictionary({{"id", game.id}, {"lines", lines}, {"players", names}, {"inputs", tensors}}));
  }
  // Not pickle_save, whose type tags torch.load refuses unless it is told to trust the file.
  std::string pickle;
  jit::Pickler pickler([&](const char* bytes, size_t size) { pickle.append(bytes, size); }, nullptr, nullptr, nullptr,
                       nullptr, /*tag_aggregates=*/false);
  pickler.protocol();
  pickler.pushIValue(dictionary({{"format", std::string(kInputsFormat.name)},
                                 {"version", kInputsFormat.version},
                                 {"track", track_name(model.spec.options.track)},
                                 {"games", list}}));
  pickler.stop();
  std::string archive;
  caffe2::serialize::PyTorchStreamWriter writer([&](const void* bytes, size_t size) {
    archive.append(static_cast<const char*>(bytes), size);
    return size;
  });
  jit::writeArchiveAndTensors("data", pickle.data(), pickle.size(), pickler.tensorData(), writer);
  writer.writeEndOfFile();
  return archive;
}

}  // namespace miva
