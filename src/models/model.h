#pragma once

#include <memory>
#include <utility>

#include "models/network.h"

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
};

// model.json, tokenizer.model and weights.safetensors in `folder`.
void save_model(const Model& model, const fs::path& folder);
std::unique_ptr<Model> load_model(const fs::path& folder);

}  // namespace miva
