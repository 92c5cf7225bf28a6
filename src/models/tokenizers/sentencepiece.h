#pragma once

#include "models/tokenizers/tokenizer.h"

namespace miva {

std::shared_ptr<const Tokenizer> read_sentencepiece(TokenizerKind kind, std::string bytes, const std::string& place);

// Learns up to `pieces` pieces.
std::shared_ptr<const Tokenizer> train_sentencepiece(const std::vector<std::string>& texts, int pieces);

}  // namespace miva
