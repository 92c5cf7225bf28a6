#pragma once

#include <memory>
#include <vector>

#include "models/model.h"
#include "train/config.h"

namespace miva {

struct NewModel {
  std::shared_ptr<Model> model;
  fs::path encoder_file;  // empty for a new encoder
};

// The model before training: a pretrained encoder, or a new one with a vocabulary learned from `train`.
NewModel new_model(const Config& config, const Schema& schema, const std::vector<Game>& train);

}  // namespace miva
