#include "models/formats/onnx.h"

#include <array>

#include "base/context.h"
#include "base/error.h"
#include "base/subprocess.h"
#include "base/text.h"
#include "models/formats/export.h"

namespace miva {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 1> kConverter = {{
#include "to_onnx.inc"
}};

std::string find_python() {
  if (const auto named = environment("MIVA_PYTHON")) return *named;
  if (!context().python.empty()) return context().python;
  return fs::exists(MIVA_BUILD_PYTHON) ? MIVA_BUILD_PYTHON : "python3";
}

}  // namespace

constexpr OutputKind kOnnxFile{
    "an ONNX export", [](std::string_view bytes) { return bytes.rfind("miva-onnx") != std::string_view::npos; }};

std::string export_onnx(const Model& model) {
  const OutputFolder scratch(fs::temp_directory_path() / new_draft_name({}).filename());  // which is never committed
  const fs::path& folder = scratch.draft();
  const auto [script, source] = kConverter.front();
  write_file(folder / script, source);
  write_file(folder / "model.pt", export_model(model));
  write_file(folder / "inputs.pt", export_inputs({example_game()}, model));
  const std::string python = find_python();
  if (!run_subprocess({python, folder / script, folder / "model.pt", folder / "inputs.pt", folder / "model.onnx"},
                      folder / "log")) {
    stop_if_asked();
    const std::string log = read_bytes(folder / "log");
    fail(
        "{} could not convert the model to ONNX: {}. It needs torch and onnx (pip install onnx), and MIVA_PYTHON can "
        "name another Python. An export to a .pt file needs none",
        python, trim(log).empty() ? "it said nothing" : std::string(split(trim(log), "\n").back()));
  }
  return std::string(MappedFile(folder / "model.onnx").bytes());
}

}  // namespace miva
