#pragma once

#include <memory>
#include <vector>

#include "base/files.h"
#include "base/output.h"
#include "data/game.h"

namespace miva {

struct Model;

// One TorchScript file, traced from `Network`, with model.json and the tokenizer inside. docs/using-a-model.md says how
// to call it.
std::string export_model(const Model& model);

extern const OutputKind kExportFile;
std::unique_ptr<Model> load_export(const fs::path& path);

Game example_game();  // on which an export is traced

// What an export takes for each game, as a file for Python's torch.load.
std::string export_inputs(const std::vector<Game>& games, const Model& model);
extern const OutputKind kInputsFile;

}  // namespace miva
