#pragma once

#include <memory>
#include <string>

#include "models/formats/safetensors.h"
#include "models/spec.h"

namespace miva {

struct Pretrained {
  EncoderShape shape;
  std::shared_ptr<const Tokenizer> tokenizer;
  NamedTensors weights;  // under the network's names
  fs::path file;         // of the weights
};

// A model of one of the `encoder_families`, from the hub or a folder that transformers saved; or the encoder of a run.
// Whatever it cannot reproduce is refused before the weights are downloaded.
Pretrained load_pretrained(const std::string& model);

bool is_miva_model(const fs::path& path);  // a run, a model's folder or an export

}  // namespace miva
