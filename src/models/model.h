#pragma once

#include <memory>
#include <string>

#include "models/inputs/line_vectors.h"
#include "models/network.h"

namespace miva {

// Tensors from a file, which `place` names in errors.
struct StoredWeights {
  const NamedTensors& tensors;
  std::string place;
};

// A network with all that is needed to feed it and to read its answers. Every weight has its value once it is made.
struct Model {
  // A trained one.
  Model(ModelSpec model_spec, std::shared_ptr<const Tokenizer> model_tokenizer, const StoredWeights& weights);
  // A new one, drawn from `seed`, but for its encoder if that is given.
  Model(ModelSpec model_spec, std::shared_ptr<const Tokenizer> model_tokenizer, uint64_t seed,
        const std::optional<StoredWeights>& encoder = std::nullopt);

  ModelSpec spec;
  std::shared_ptr<const Tokenizer> tokenizer;
  std::shared_ptr<Network> network;
  std::unique_ptr<LineVectors> line_vectors;  // only while the encoder is frozen
};

Roster roster_for(const Table& table, const ModelSpec& spec);

// What model.json holds: the spec, and the digests that tie it to the other two files.
Json model_json(const Model& model);
std::string weights_digest(const NamedTensors& weights);

// model.json, the tokenizer and weights.safetensors in `folder`. None is replaced until all are written.
void save_model(const Model& model, const fs::path& folder);

// A folder or an export, read whole, so that nothing done to its files afterwards reaches it. Refuses a run that has
// not finished, and files that do not belong together.
std::unique_ptr<Model> load_model(const fs::path& path);

// The same three from wherever else they were stored, by any release.
std::unique_ptr<Model> assemble_model(const Json& description, std::string tokenizer, const NamedTensors& weights,
                                      const std::string& place);

// The name of the tokenizer's file, for the model that `description` is of.
const char* tokenizer_file_of(const Json& description);

}  // namespace miva
