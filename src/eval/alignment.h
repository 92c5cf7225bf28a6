#pragma once

#include <vector>

#include "eval/predictions.h"

namespace miva {

// Puts the files' rows for each game in one order, so that their systems can be compared line by line: that of the same
// game in `known`, or else of all the files' rows together. A row is known by its words, or else by its time and
// speaker, and one that a file lacks becomes unanswered. A game with other gold labels is left as it is.
void align_rows(std::vector<Predictions>& files, const std::vector<Game>& known);

// Whether two lines have the same gold labels. Strategies count if both games have them, and the same ones.
bool has_same_gold(const Game& a, size_t in_a, const Game& b, size_t in_b);
bool has_same_gold(const Game& a, const Game& b);  // all their lines, in order

}  // namespace miva
