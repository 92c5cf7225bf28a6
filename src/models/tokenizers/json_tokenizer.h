#pragma once

#include "models/tokenizers/tokenizer.h"

namespace miva {

// A tokenizer.json with the steps that BERT, RoBERTa, ModernBERT, T5 and XLM-R use. Hugging Face's library has no C++
// build, so this follows it id for id. A step or a setting that it lacks is refused.
std::shared_ptr<const Tokenizer> read_json_tokenizer(std::string bytes, const std::string& place);

}  // namespace miva
