#pragma once

#include "models/tokenizers/tokenizer.h"

namespace miva {

// The tokenizer of a model on the hub or in a folder: its SentencePiece model if it has one, and else its
// tokenizer.json.
std::shared_ptr<const Tokenizer> load_hub_tokenizer(const std::string& model, bool is_t5);

}  // namespace miva
