#pragma once

#include <vector>

#include "models/inputs/inputs.h"

namespace miva {

// The ids that the encoder reads for one line, of which the first `context` belong to the line before.
struct TokenText {
  std::vector<int> ids;
  size_t context = 0;
  std::vector<size_t> later_parts;  // where each starts in `ids`, for a line that is too long to be encoded at once
};

// Puts each text in the first row that has room. Table talk is mostly short, so padding to the longest line would
// cost five times as much.
// The parts of a long line have its number, and are kept from seeing each other by going in different rows.
// `one_row` leaves hardly any padding, and is for the fused attention, whose cost does not grow with the row.
PackedText pack(const std::vector<TokenText>& texts, bool one_row = false);

}  // namespace miva
