#include "game/explanation.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace miva {
namespace {

std::string claim_in_words(const Claim& claim, const Schema& schema, const std::vector<std::string>& people) {
  using enum ClaimKind;
  const auto name = [&](std::optional<int> seat) { return seat ? people[*seat] : "someone"; };
  const std::string role = claim.role ? schema.roles[*claim.role].name : "a card";
  const std::string place = claim.of_centre ? " in the centre" : (claim.about ? " on " + name(claim.about) : "");
  switch (claim.kind) {
    case kRole:
      return "claims " + role;
    case kDenial:
      return "denies being dealt " + role;
    case kHolds:
      return "claims to hold " + role + " now";
    case kRobbery:
      return "claims to have robbed " + name(claim.about);
    case kSwap:
      return claim.about ? fmt::format("claims to have swapped {} and {}", name(claim.about), name(claim.other))
                         : "claims a swap";
    case kSighting:
      return "claims to have seen " + role + place;
    case kAscribes:
      return claim.of_centre ? "puts " + role + place : fmt::format("calls {} {}", name(claim.about), role);
    case kInsistence:
      return "insists on their story";
    case kRetraction:
      return "takes back their story";
    case kConfirmation:
      return "backs " + name(claim.about);
    case kDoubt:
      return "doubts " + name(claim.about);
  }
  return "";
}

// "This player, or else the centre, was dealt this role."
struct Placement {
  std::optional<int> seat;
  int role = 0;
};

std::optional<Placement> placement_of(const Claim& claim) {
  using enum ClaimKind;
  const bool places_a_card = claim.kind == kRole || claim.kind == kSighting || claim.kind == kAscribes;
  if (!places_a_card || !claim.role || (!claim.about && !claim.of_centre)) return std::nullopt;
  return Placement{claim.about, *claim.role};
}

enum class Bearing : unsigned char { kNone, kAgainst, kFor };

Bearing bearing_on(const Placement& ours, int speaker, const Statement& statement, const Ledger& ledger) {
  const Claim& claim = statement.claim;
  const bool is_of_them = ours.seat && claim.about == ours.seat;
  const bool is_own = statement.seat == speaker;
  if (is_of_them && claim.kind == ClaimKind::kDenial && claim.role == ours.role) return Bearing::kAgainst;
  if (is_of_them && ours.seat == speaker) {
    if (claim.kind == ClaimKind::kDoubt || claim.kind == ClaimKind::kRetraction) return Bearing::kAgainst;
    if (claim.kind == ClaimKind::kConfirmation && !is_own) return Bearing::kFor;
  }
  const auto theirs = placement_of(claim);
  if (!theirs) return Bearing::kNone;
  if (theirs->seat == ours.seat && theirs->role == ours.role) return is_own ? Bearing::kNone : Bearing::kFor;
  if (is_of_them) return Bearing::kAgainst;
  // One card in two places. Of a role with several cards, only too many claims to it clash.
  const int copies = ledger.schema().roles[ours.role].copies;
  const bool is_scarce =
      copies == 1 || (claim.kind == ClaimKind::kRole && std::ssize(ledger.claimants(ours.role)) > copies);
  const bool is_first_hand = claim.kind != ClaimKind::kAscribes;
  return theirs->role == ours.role && is_scarce && is_first_hand ? Bearing::kAgainst : Bearing::kNone;
}

// What the line says of where cards are. One that says nothing of the kind rests on its speaker's story.
std::vector<Placement> placements_of(const Subject& subject) {
  std::vector<Placement> placements;
  for (const Claim& claim : subject.claims) {
    if (const auto placement = placement_of(claim)) placements.push_back(*placement);
  }
  if (placements.empty() && subject.role) placements.push_back({subject.seat, *subject.role});
  return placements;
}

std::string cite(const Statement& statement, const Schema& schema, const std::vector<std::string>& people) {
  return fmt::format("{} {} (line {}{}{})", people[statement.seat], claim_in_words(statement.claim, schema, people),
                     statement.line, statement.timestamp.empty() ? "" : ", ", statement.timestamp);
}

}  // namespace

Subject latest_subject(const Ledger& ledger) {
  const Entry& entry = ledger.latest();
  return {entry.seat, ledger.lines(), entry.likely, ledger.stories()[entry.seat].role()};
}

std::string describe_claims(const Subject& subject, const Schema& schema, const std::vector<std::string>& people) {
  std::vector<std::string> phrases;
  for (const Claim& claim : subject.claims) {
    const std::string words = claim_in_words(claim, schema, people) + (claim.is_hedged ? " (hedged)" : "");
    if (std::ranges::count(phrases, words) == 0) phrases.push_back(words);
  }
  return fmt::format("{}", fmt::join(phrases, "; "));
}

std::vector<std::string> cite_lines(const Subject& subject, const Ledger& ledger,
                                    const std::vector<std::string>& people) {
  constexpr size_t kMostCited = 4;
  const Schema& schema = ledger.schema();
  const std::vector<Placement> placements = placements_of(subject);
  std::vector<const Statement*> others;
  for (const Statement& statement : ledger.statements()) {
    if (statement.line != subject.line) others.push_back(&statement);
  }
  // What a player says that they were or saw comes before what they make of others.
  std::ranges::stable_partition(
      others, [](const Statement* statement) { return statement->claim.kind <= ClaimKind::kSighting; });

  std::vector<std::string> facts;
  if (subject.role && !has(own_roles(subject.claims, schema), *subject.role))
    facts.push_back("has claimed " + schema.roles[*subject.role].name);
  for (const auto& [wanted, title] : {std::pair{Bearing::kAgainst, "clashes with"}, {Bearing::kFor, "borne out by"}}) {
    std::vector<std::string> cited;
    for (const Statement* statement : others) {
      const auto bears = [&, wanted = wanted](const Placement& ours) {
        return bearing_on(ours, subject.seat, *statement, ledger) == wanted;
      };
      if (cited.size() < kMostCited && std::ranges::any_of(placements, bears))
        cited.push_back(cite(*statement, schema, people));
    }
    if (!cited.empty()) facts.push_back(fmt::format("{}: {}", title, fmt::join(cited, ", ")));
  }
  return facts;
}

}  // namespace miva
