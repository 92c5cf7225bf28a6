#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "models/model.h"
#include "runs/config.h"

namespace miva {

struct NewModel {
  std::shared_ptr<Model> model;
  fs::path encoder_file;  // empty for a new encoder
};

// The model before training: all that fits of `init`, or else a pretrained encoder, or a new one with a vocabulary
// learned from `train`. `video` is what made the games' face and body features, if they came from video.
NewModel new_model(const Config& config, const Schema& schema, const std::vector<Game>& train,
                   const std::optional<VideoSettings>& video = {}, const std::optional<fs::path>& init = {});

// Marks the parts of the encoder that `config` does not train.
void freeze_encoder(const Config& config, Model& model);

}  // namespace miva
