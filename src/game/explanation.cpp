#include "game/explanation.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace miva {
namespace {

std::string claim_in_words(const Claim& claim, const Schema& schema, const std::vector<std::string>& people) {
  using enum ClaimKind;
  const auto name = [&](std::optional<int> seat) { return seat ? people[*seat] : "someone"; };
  const std::string role = claim.role ? schema.roles[*claim.role].name : "some role";
  const std::string place =
      claim.of_centre ? " in the centre" : (claim.about ? " in front of " + name(claim.about) : "");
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
      return claim.of_centre ? "puts " + role + place
                             : fmt::format("calls {} {}{}", name(claim.about), claim.role ? "the " : "", role);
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

std::optional<Placement> placement_of(const Claim& claim) {
  using enum ClaimKind;
  const bool places_a_card =
      claim.kind == kRole || claim.kind == kDenial || claim.kind == kSighting || claim.kind == kAscribes;
  if (!places_a_card || !claim.role || (!claim.about && !claim.of_centre)) return std::nullopt;
  return Placement{claim.about, *claim.role, claim.kind == kDenial};
}

enum class Bearing : unsigned char { kNone, kAgainst, kFor };

// If so, a role that others give this player may be the one that they have now.
bool may_have_moved(int seat, const Ledger& ledger) {
  return std::ranges::any_of(ledger.statements(), [&](const Statement& statement) {
    const Claim& claim = statement.claim;
    const bool is_among = claim.about == seat || claim.other == seat;
    return (claim.kind == ClaimKind::kSwap && is_among) ||
           (claim.kind == ClaimKind::kRobbery && (is_among || statement.seat == seat));
  });
}

Bearing bearing_on_placement(const Placement& ours, int speaker, const Statement& statement, const Ledger& ledger) {
  const auto theirs = placement_of(statement.claim);
  if (!theirs) return Bearing::kNone;
  const bool is_same_role = theirs->role == ours.role;
  const bool is_hearsay = statement.claim.kind == ClaimKind::kAscribes;
  if (theirs->seat == ours.seat && is_same_role) {
    if (theirs->is_denied != ours.is_denied) return Bearing::kAgainst;
    return statement.seat == speaker ? Bearing::kNone : Bearing::kFor;
  }
  if (ours.is_denied || theirs->is_denied) return Bearing::kNone;
  if (ours.seat && theirs->seat == ours.seat)
    return is_hearsay && may_have_moved(*ours.seat, ledger) ? Bearing::kNone : Bearing::kAgainst;
  // One card in two places. Of a role with several cards, only too many claims to it clash.
  const int copies = ledger.schema().roles[ours.role].copies;
  const bool is_scarce =
      copies == 1 || (statement.claim.kind == ClaimKind::kRole && std::ssize(ledger.claimants(ours.role)) > copies);
  return is_same_role && is_scarce && !is_hearsay ? Bearing::kAgainst : Bearing::kNone;
}

// A player robs or swaps once in a night.
bool tell_of_other_deeds(const Claim& a, const Claim& b) {
  if (a.kind != b.kind || (a.kind != ClaimKind::kRobbery && a.kind != ClaimKind::kSwap)) return false;
  if (!a.about || !b.about || (a.kind == ClaimKind::kSwap && (!a.other || !b.other))) return false;
  return std::minmax(a.about, a.other) != std::minmax(b.about, b.other);
}

Bearing bearing_on(const Subject& subject, const Statement& statement, const Ledger& ledger) {
  const Claim& claim = statement.claim;
  const bool is_own = statement.seat == subject.seat;
  if (is_own &&
      std::ranges::any_of(subject.claims, [&](const Claim& ours) { return tell_of_other_deeds(ours, claim); }))
    return Bearing::kAgainst;
  for (const Placement& ours : subject.placements) {
    if (ours.seat == subject.seat && claim.about == subject.seat && statement.line > subject.since) {
      if (claim.kind == ClaimKind::kDoubt || claim.kind == ClaimKind::kRetraction) return Bearing::kAgainst;
      if (claim.kind == ClaimKind::kConfirmation && !is_own) return Bearing::kFor;
    }
    if (const Bearing bearing = bearing_on_placement(ours, subject.seat, statement, ledger); bearing != Bearing::kNone)
      return bearing;
  }
  return Bearing::kNone;
}

// What the line says of where cards are. One that says nothing of the kind rests on its speaker's story.
std::vector<Placement> placements_of(const Subject& subject, const Ledger& ledger) {
  std::vector<Placement> placements;
  for (const Claim& claim : subject.claims) {
    if (const auto placement = placement_of(claim)) placements.push_back(*placement);
    const bool is_doubt = claim.kind == ClaimKind::kDoubt;
    if (!claim.about || (!is_doubt && claim.kind != ClaimKind::kConfirmation)) continue;
    if (const auto role = ledger.stories()[*claim.about].role()) placements.push_back({claim.about, *role, is_doubt});
  }
  if (placements.empty() && subject.role) placements.push_back({subject.seat, *subject.role});
  return placements;
}

std::string cite(const Statement& statement, const Ledger& ledger, const std::vector<std::string>& people) {
  const Claim& claim = statement.claim;
  const bool is_dropped = claim.kind == ClaimKind::kRole && ledger.stories()[statement.seat].role() != claim.role;
  return fmt::format("{} {} (line {}{}{}{})", people[statement.seat], claim_in_words(claim, ledger.schema(), people),
                     statement.line, statement.timestamp.empty() ? "" : ", ", statement.timestamp,
                     is_dropped ? ", since dropped" : "");
}

}  // namespace

Subject latest_subject(const Ledger& ledger) {
  const Entry& entry = ledger.latest();
  const Story& story = ledger.stories()[entry.seat];
  Subject subject{entry.seat, ledger.lines(), entry.likely, story.role(), story.since};
  subject.placements = placements_of(subject, ledger);
  return subject;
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
      if (cited.size() < kMostCited && bearing_on(subject, *statement, ledger) == wanted)
        cited.push_back(cite(*statement, ledger, people));
    }
    if (!cited.empty()) facts.push_back(fmt::format("{}: {}", title, fmt::join(cited, ", ")));
  }
  return facts;
}

}  // namespace miva
