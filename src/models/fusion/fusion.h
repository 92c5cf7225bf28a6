#pragma once

#include <vector>

#include "models/layers.h"
#include "models/registry.h"

namespace miva {

// A modality, in the model's width.
struct Embedded {
  at::Tensor values;   // [lines, width]; zeros where it is absent
  at::Tensor present;  // [lines], boolean
};

// Joins each line's text and modalities into one vector. Give what belongs to one modality the name "modalities.NAME",
// so that fine-tuning can keep or replace it with that modality.
class Fusion : public Module {
 public:
  static constexpr const char* kSection = "fusion";

  // text: [lines, width]; modalities: those of `ModelSpec::fused_modalities`, in order. Gives [lines, width].
  virtual at::Tensor forward(const at::Tensor& text, const std::vector<Embedded>& modalities, const Pass& pass) = 0;
};

}  // namespace miva
