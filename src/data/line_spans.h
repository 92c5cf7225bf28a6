#pragma once

#include <optional>
#include <vector>

#include "data/game.h"

namespace miva {

// When a line is said. It depends on no later line.
struct Span {
  int clip = 0;
  double start = 0;
  double end = 0;
};

// How long a line is taken to last.
struct SpeakingRate {
  double words_per_second = 3;
  double longest_line = 5;  // seconds
};

// Nothing for a line without a timestamp.
std::vector<std::optional<Span>> line_spans(const Table& table, const SpeakingRate& rate);

}  // namespace miva
