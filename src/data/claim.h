#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miva {

struct Schema;

// What a line can assert, true or not. data/claims/NOTATION.md has examples of each.
enum class ClaimKind : unsigned char {
  kRole,          // the speaker was dealt `role`
  kDenial,        // they were not
  kHolds,         // their card is now `role`
  kRobbery,       // they took the card of `about`
  kSwap,          // they swapped `about` and `other`
  kSighting,      // they saw or know that `about` has `role`
  kAscribes,      // `about` is or was `role`, with no sighting claimed
  kInsistence,    // their story stands
  kRetraction,    // it was a lie
  kConfirmation,  // the story of `about` is true
  kDoubt,         // it is false
};
constexpr int kClaimKinds = 11;

// How a kind is written: its word, then so many people, then perhaps a role.
struct ClaimForm {
  const char* word;
  size_t people;
  bool has_role;
};
const ClaimForm& form_of(ClaimKind kind);

// Seats and roles are absent where the words leave them open: "he", "these two".
struct Claim {
  ClaimKind kind = ClaimKind::kRole;
  std::optional<int> role;
  std::optional<int> about;
  std::optional<int> other;
  bool of_centre = false;  // it is about a card that was dealt to nobody
  bool is_hedged = false;  // or guessed, or a joke

  // A tagger's doubt: that the line makes a claim of this kind, and then that its role and people are these.
  float probability = 1;
  float certainty = 1;

  bool operator==(const Claim&) const = default;
  bool is_likely() const;  // enough to count where there is no room for doubt
};
using Claims = std::vector<Claim>;

// A claim as a file has it, with names in place of seats.
struct WrittenClaim {
  Claim claim;
  std::string about;  // empty where it is open
  std::string other;
};
using WrittenClaims = std::vector<WrittenClaim>;

// Such as "~names Ana Werewolf". `place` starts an error.
WrittenClaim parse_claim(std::string_view text, const Schema& schema, const std::string& place);
std::string format_claim(const WrittenClaim& written, const Schema& schema);

}  // namespace miva
