#pragma once

#include <optional>
#include <vector>

#include "data/schema.h"
#include "game/words.h"

namespace miva {

enum class ClaimKind : unsigned char {
  kRole,          // the speaker was dealt `role`: "I was the Seer", "I robbed Ana"
  kHolds,         // the speaker's card is now `role`
  kAscribes,      // someone else is or was `role`
  kSighting,      // the speaker saw or took a card
  kSwap,          // the speaker swapped `about` and `other`
  kRetraction,    // of the speaker's story
  kConfirmation,  // of someone else's
};

// Seats and roles are absent where the words leave them open: "he", "these two".
struct Claim {
  ClaimKind kind = ClaimKind::kRole;
  std::optional<int> role;
  std::optional<int> about;
  std::optional<int> other;

  bool operator==(const Claim&) const = default;
};

// What a line is said in reply to.
struct Exchange {
  int speaker = 0;
  std::optional<int> other;          // whoever else spoke last, taken to be "you" unless the sentence names someone
  std::optional<Sentence> prompt;    // the sentence that they have just ended on
  std::optional<int> standing_role;  // that the speaker has claimed
};

// A line's claims in order, each once. Questions and suppositions ("if I were the Seer") claim nothing.
std::vector<Claim> find_claims(const std::vector<Sentence>& sentences, const Exchange& exchange, const Schema& schema);

}  // namespace miva
