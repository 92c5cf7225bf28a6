#pragma once

#include <optional>
#include <vector>

#include "data/schema.h"
#include "game/words.h"

namespace miva {

// That the player in seat `about` has or had a role.
struct Claim {
  int about = 0;
  int role = 0;

  bool operator==(const Claim&) const = default;
};

// What a line is said in reply to.
struct Exchange {
  int speaker = 0;
  std::optional<int> other;          // whoever else spoke last, taken to be "you" unless the sentence names someone
  std::optional<Sentence> question;  // that they have just asked
};

// A line's claims in order, each once: "I was the Seer", "I robbed Ana", "you're a Villager", and "Robber." or "Yes."
// in answer to a question. Questions, denials and suppositions ("if I were the Seer") claim nothing.
std::vector<Claim> find_claims(const std::vector<Sentence>& sentences, const Exchange& exchange, const Schema& schema);

}  // namespace miva
