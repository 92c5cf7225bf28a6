#include "models/inputs/explanation.h"

#include <fmt/format.h>

#include <algorithm>

namespace miva {
namespace {

std::string phrase_claim(const Claim& claim, const Schema& schema, const std::vector<std::string>& people) {
  const auto name = [&](std::optional<int> seat) { return seat ? people[*seat] : "someone"; };
  const std::string role = claim.role ? schema.roles[*claim.role].name : "a card";
  switch (claim.kind) {
    case ClaimKind::kRole:
      return "claims " + role;
    case ClaimKind::kHolds:
      return "claims to hold " + role + " now";
    case ClaimKind::kAscribes:
      return fmt::format("calls {} {}", name(claim.about), role);
    case ClaimKind::kSighting:
      return "claims to have seen " + role + (claim.about ? " on " + name(claim.about) : "");
    case ClaimKind::kSwap:
      return claim.about ? fmt::format("claims to have swapped {} and {}", name(claim.about), name(claim.other))
                         : "claims a swap";
    case ClaimKind::kRetraction:
      return "takes back their story";
    case ClaimKind::kConfirmation:
      return "backs " + name(claim.about);
  }
  return "";
}

}  // namespace

std::vector<std::string> explain_state(const Ledger& ledger, const std::optional<Beliefs>& beliefs,
                                       const std::vector<std::string>& people) {
  const Entry& entry = ledger.latest();
  const Story& story = ledger.stories()[entry.seat];
  const auto name_of = [&](int role) { return ledger.schema().roles[role].name; };
  const auto when = [](const Story& told) { return told.claimed_at.empty() ? "" : " at " + told.claimed_at; };
  std::vector<std::string> facts;
  facts.reserve(entry.claims.size());
  for (const Claim& claim : entry.claims) facts.push_back(phrase_claim(claim, ledger.schema(), people));
  const auto role = story.role();
  if (!role) return facts;

  if (std::ranges::count(entry.claims, ClaimKind::kRole, &Claim::kind) == 0)
    facts.push_back("claimed " + name_of(*role) + when(story));
  if (story.roles.size() > 1)
    facts.push_back("claimed " + name_of(story.roles[story.roles.size() - 2]) + " before that");
  for (const int rival : ledger.claimants(*role)) {
    const Story& theirs = ledger.stories()[rival];
    if (rival != entry.seat)
      facts.push_back(people[rival] + " claimed " + name_of(*role) +
                      (theirs.role() == role ? when(theirs) : " and dropped it"));
  }
  if (!story.confirmed_by.empty()) facts.push_back("backed by " + people[story.confirmed_by.front()]);
  if (beliefs) facts.push_back(fmt::format("P(dealt {}) {:.2f}", name_of(*role), beliefs->dealt(entry.seat)[*role]));
  return facts;
}

}  // namespace miva
