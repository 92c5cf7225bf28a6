#pragma once

#include <memory>
#include <utility>

#include "models/line_vectors.h"
#include "models/listener.h"

namespace miva {

// A network with all that is needed to feed it and to read its answers.
struct Model {
  // The weights are still to be initialised or loaded.
  Model(ModelSpec model_spec, Tokenizer model_tokenizer)
      : spec(std::move(model_spec)), tokenizer(std::move(model_tokenizer)), network(parameters, spec) {}

  ModelSpec spec;
  Tokenizer tokenizer;
  Parameters parameters;
  Network network;
  std::unique_ptr<LineVectors> line_vectors;  // only while the encoder is frozen
};

// The lines of a game as the model's track allows it to hear them.
std::vector<HeardLine> hear_game(const Game& game, const Model& model);

Roster roster_for(const Table& table, const ModelSpec& spec);

// What model.json holds: the spec, and the digests that tie it to the other two files.
nlohmann::ordered_json model_json(const Model& model);
std::string weights_digest(const NamedTensors& weights);

// model.json, tokenizer.model and weights.safetensors in `folder`. None is replaced until all are written.
void save_model(const Model& model, const fs::path& folder);

// A folder or an export, read whole, so that nothing done to its files afterwards reaches it. Refuses a run that has
// not finished, and files that do not belong together.
std::unique_ptr<Model> load_model(const fs::path& path);

// The same three from wherever else they were stored.
std::unique_ptr<Model> assemble_model(const nlohmann::ordered_json& description, std::string pieces,
                                      const NamedTensors& weights, const std::string& place);

}  // namespace miva
