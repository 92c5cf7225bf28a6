#include "models/model.h"

#include "base/json.h"
#include "game/oracle.h"
#include "models/export.h"

namespace miva {

std::vector<HeardLine> hear_game(const Game& game, const Model& model) {
  Listener listener(game.table.roster, model.spec.schema, model.tokenizer, model.spec.habits);
  const auto oracle = model.spec.options.is_oracle() ? std::optional<Oracle>(game) : std::nullopt;
  std::vector<HeardLine> lines;
  for (const Line& line : game.table.lines) {
    lines.push_back(listener.hear(line));
    if (oracle) oracle->add_to(lines.back(), listener);
  }
  return lines;
}

void save_model(const Model& model, const fs::path& folder) {
  write_file(folder / "tokenizer.model", model.tokenizer.model());
  write_safetensors(folder / "weights.safetensors", model.parameters.named());
  write_json(folder / "model.json", spec_json(model.spec));  // last, because it is what marks a model
}

std::unique_ptr<Model> load_model(const fs::path& folder) {
  if (fs::is_regular_file(folder)) return load_export(folder);
  const fs::path description = folder / "model.json";
  if (!fs::exists(description)) {
    refuse("{} holds no trained model (it has no model.json); name the folder of a finished `miva train`, or an export",
           folder.string());
  }
  ModelSpec spec = read_spec(read_json(description), description.string());
  return assemble_model(std::move(spec), read_bytes(folder / "tokenizer.model"),
                        read_safetensors(folder / "weights.safetensors"), folder.string());
}

std::unique_ptr<Model> assemble_model(ModelSpec spec, std::string pieces, const NamedTensors& weights,
                                      const std::string& place) {
  Tokenizer tokenizer(std::move(pieces), spec.encoder.id_layout(), place + "/tokenizer.model");
  if (tokenizer.size() > spec.encoder.vocabulary) {
    refuse("{}/tokenizer.model has more pieces than the model embeds; it belongs to another run", place);
  }
  auto model = std::make_unique<Model>(std::move(spec), std::move(tokenizer));
  model->parameters.load("", weights, place + "/weights.safetensors");
  return model;
}

}  // namespace miva
