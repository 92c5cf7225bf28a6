#pragma once

#include <memory>
#include <vector>

#include "models/model.h"
#include "runs/config.h"

namespace miva {

// A model for `spec`, but with the encoder, tokenizer and sizes of the trained model `old`, its modules unless
// `config` names others, and each of its parts that still means the same. The others start afresh. A note says which
// is which.
std::shared_ptr<Model> inherit_model(const Model& old, const fs::path& init, ModelSpec spec,
                                     const std::vector<Game>& train, const Config& config);

// For a model that has been given the encoder of `old`: its tagger too, if both have one for the same roles.
void inherit_tagger(const Model& old, const Model& model);

}  // namespace miva
