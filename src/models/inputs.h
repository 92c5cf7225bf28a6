#pragma once

#include <span>
#include <vector>

#include "models/model.h"

namespace miva {

// Consecutive lines of a game, and how the network is to be shown them.
struct Passage {
  std::span<const HeardLine> game;
  size_t begin = 0;
  size_t end = 0;
  bool continues = false;       // the network's memory holds the lines before `begin`
  std::vector<int> seat_order;  // kSeats long; empty to keep the seats as they are
  bool clock = true;
  bool face = true;
  bool body = true;
  bool numbers = true;
};

// Refuses `given` values of a modality of which the model was trained on another number, or on none.
void check_width(const char* modality, size_t given, size_t trained);

// Refuses face or body features that the model was not trained on.
Inputs make_inputs(std::span<const Passage> passages, const Model& model, bool one_row = false);  // see `pack`

}  // namespace miva
