#pragma once

#include <optional>
#include <vector>

#include "data/claim.h"
#include "data/schema.h"
#include "game/words.h"

namespace miva {

// What a line is said in reply to.
struct Exchange {
  int speaker = 0;
  std::optional<int> other;          // whoever else spoke last, taken to be "you" unless the sentence names someone
  std::optional<Sentence> prompt;    // the sentence that they have just ended on
  std::optional<int> standing_role;  // that the speaker has claimed

  // Also find denials, and tell the centre from an unknown player. Models were trained on the rules without this.
  bool is_thorough = false;
};

// A line's claims by rules over its words, in order and each once. Questions and suppositions ("if I were the Seer")
// claim nothing.
std::vector<Claim> find_claims(const std::vector<Sentence>& sentences, const Exchange& exchange, const Schema& schema);

}  // namespace miva
