#pragma once

#include "models/layers.h"
#include "models/registry.h"

namespace miva {

// Lets each line's vector draw on the lines before it, and never on those after.
class History : public Module {
 public:
  static constexpr const char* kSection = "history";

  // What it remembers before a game's first line. Make it with `add_constant`.
  virtual at::Tensor empty_memory() const = 0;

  // [lines, width] -> the same. `memory` moves on past these lines, so that a game gives the same whether it comes
  // whole or line by line. Where the lines are several passages, each starts from an empty memory.
  virtual at::Tensor forward(const at::Tensor& lines, const HistoryInputs& inputs, at::Tensor& memory,
                             const Pass& pass) = 0;
};

}  // namespace miva
