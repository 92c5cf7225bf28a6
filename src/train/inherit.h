#pragma once

#include <memory>
#include <vector>

#include "models/model.h"
#include "runs/config.h"

namespace miva {

// A model for `spec`, but with the encoder, tokenizer and sizes of the trained model `init`, its modules unless
// `config` names others, and each of its parts that still means the same. The others start afresh. A note says which
// is which.
std::shared_ptr<Model> inherit_model(const fs::path& init, ModelSpec spec, const std::vector<Game>& train,
                                     const Config& config);

}  // namespace miva
