#include "models/model.h"

#include "base/json.h"
#include "game/oracle.h"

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
  const fs::path description = folder / "model.json";
  if (!fs::exists(description)) {
    refuse("{} holds no trained model (it has no model.json); name the folder of a finished `miva train`",
           folder.string());
  }
  ModelSpec spec = read_spec(read_json(description), description.string());
  const fs::path pieces = folder / "tokenizer.model";
  Tokenizer tokenizer(read_bytes(pieces), spec.encoder.id_layout(), pieces.string());
  if (tokenizer.size() > spec.encoder.vocabulary) {
    refuse("{} has more pieces than the model embeds; it belongs to another run", pieces.string());
  }
  auto model = std::make_unique<Model>(std::move(spec), std::move(tokenizer));
  const fs::path weights = folder / "weights.safetensors";
  model->parameters.load("", read_safetensors(weights), weights.string());
  return model;
}

}  // namespace miva
