#pragma once

#include <memory>
#include <vector>

#include "models/model.h"

namespace miva {

// A model for `spec`, but with the encoder, tokenizer and sizes of the trained model `init`, and with each of its parts
// that still means the same. The others start afresh. A note says which is which.
std::shared_ptr<Model> inherit_model(const fs::path& init, ModelSpec spec, const std::vector<Game>& train,
                                     uint64_t seed);

}  // namespace miva
