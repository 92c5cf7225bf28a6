#pragma once

#include <vector>

#include "data/schema.h"
#include "game/words.h"

namespace miva {

// The roles that a speaker gives themselves, in order: "I was the Seer", "I robbed Ana". Questions, denials and
// suppositions ("if I were the Seer") claim nothing.
std::vector<int> claimed_roles(const std::vector<Sentence>& sentences, const Schema& schema);

}  // namespace miva
