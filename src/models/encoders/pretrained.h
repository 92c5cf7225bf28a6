#pragma once

#include <string>

#include "models/encoders/tokenizer.h"
#include "models/formats/safetensors.h"
#include "models/spec.h"

namespace miva {

struct Pretrained {
  EncoderShape shape;
  Tokenizer tokenizer;
  NamedTensors weights;  // under `Encoder`'s names
  fs::path file;         // of the weights
};

// A T5, XLM-R or XLM-R-tokenized BERT model, from the hub or a folder laid out as it is there; or the encoder of a run.
Pretrained load_pretrained(const std::string& model);

bool is_miva_model(const fs::path& path);  // a run, a model's folder or an export

}  // namespace miva
