#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "data/claim.h"
#include "game/words.h"

// A tagger's scores, and the claims that they stand for.
//
// A line has a slot for each kind of claim, and a second for the kinds that come in pairs. For each slot, the tagger
// scores whether it is filled, whether the claim is hedged, whom it is about and which role it gives. It picks a
// person, and may pick a role, by pointing: "the first who is named", "the last other speaker". So what it learns
// of one seat or role holds for all.
namespace miva {

constexpr int kTagSlots = kClaimKinds + 3;
constexpr int kPointedPeople = 7;
constexpr int kPointedRoles = 6;

// Where each score lies within a slot.
constexpr int kFilledScore = 0;
constexpr int kHedgedScore = 1;
constexpr int kPersonScores = 2;                                 // those pointed to, the centre, and nobody known
constexpr int kRoleScores = kPersonScores + kPointedPeople + 2;  // those pointed to, each role, and none known
int slot_width(const Schema& schema);

// Whom and what a line can point to.
struct Referents {
  int speaker = 0;
  std::array<std::optional<int>, kPointedPeople> people;
  std::array<std::optional<int>, kPointedRoles> roles;
};

// Follows who has spoken, and who and what has been named.
class ReferentTracker {
 public:
  Referents add(const SeatedLine& line, const std::vector<Sentence>& sentences);

 private:
  std::vector<int> speakers_;  // each once, the latest first
  std::optional<int> last_person_;
  std::optional<int> last_role_;
  std::map<int, int> last_role_by_;  // of each seat
};

constexpr float kNoTag = -1;  // a target that does not apply, such as a pointer to nobody

// Both are [kTagSlots * slot_width]. A target is 1 at every choice that is right, of which there may be several.
std::vector<float> tag_targets(const Claims& claims, const Referents& referents, const Schema& schema);
Claims claims_of_tags(std::span<const float> scores, const Referents& referents, const Schema& schema);

}  // namespace miva
