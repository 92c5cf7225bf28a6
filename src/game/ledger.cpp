#include "game/ledger.h"

#include <algorithm>

namespace miva {
namespace {

using enum ClaimKind;

void add_once(std::vector<int>& items, int item) {
  if (!has(items, item)) items.push_back(item);
}

// "I robbed Ana" also says that the speaker was the Robber, and saw Ana's card.
Claims with_implied(Claims claims, int speaker, const Schema& schema) {
  for (const Claim& deed : Claims(claims)) {
    if (deed.kind != kRobbery && deed.kind != kSwap) continue;
    const auto doer = std::ranges::find(schema.roles, deed.kind == kSwap ? Power::kSwaps : Power::kTakes, &Role::power);
    Claim implied{.about = speaker, .is_hedged = deed.is_hedged, .probability = deed.probability};
    if (doer != schema.roles.end()) implied.role = static_cast<int>(doer - schema.roles.begin());
    claims.insert(claims.begin(), implied);
  }
  return claims;
}

}  // namespace

std::vector<int> own_roles(const Claims& claims, const Schema& schema) {
  std::vector<int> roles;
  for (const Claim& claim : with_implied(claims, /*speaker=*/0, schema)) {
    if (claim.kind == kRole && claim.role) add_once(roles, *claim.role);
  }
  return roles;
}

void Ledger::record_role(int role) {
  Story& story = stories_[latest_.seat];
  if (story.roles.empty()) story.first_claim = lines_;
  const bool claimed_before = has(story.roles, role);
  latest_.repeats = claimed_before;
  latest_.changes = !claimed_before && !story.roles.empty();
  if (story.role() != role) {
    story.target = story.second_target = story.seen = story.holds = std::nullopt;
    story.centre.clear();
    story.since = lines_ + 1;
  }
  std::erase(story.roles, role);
  story.roles.push_back(role);
  story.retracted = false;
  add_once(claimants_[role], latest_.seat);
}

// A night is often told in pieces: "I robbed Ana." ... "She was the Seer."
void Ledger::record_detail(const Claim& claim) {
  Story& story = stories_[latest_.seat];
  const auto role = story.role();
  const Power power = role ? schema_->roles[*role].power : Power::kNone;
  if (claim.kind == kAscribes && claim.about && claim.role) add_once(stories_[*claim.about].ascribed, *claim.role);
  if (claim.kind == kConfirmation && claim.about) add_once(stories_[*claim.about].confirmed_by, latest_.seat);
  if (claim.kind == kSwap && claim.about) {
    story.target = claim.about;
    story.second_target = claim.other;
  }
  if (claim.kind == kHolds && claim.role) story.holds = claim.role;
  if (claim.kind == kSighting && claim.of_centre) {
    if (claim.role) add_once(story.centre, *claim.role);
    return;
  }
  if ((claim.kind == kSighting || claim.kind == kRobbery) && claim.about && claim.about != story.target) {
    if (story.target || power != Power::kTakes) story.seen.reset();
    story.target = claim.about;
  }
  const bool of_target = claim.about && claim.about == story.target && power != Power::kSwaps;
  const bool tells_card = (claim.kind == kSighting && (of_target || power == Power::kTakes)) ||
                          (claim.kind == kAscribes && of_target && !story.seen) ||
                          (claim.kind == kHolds && power == Power::kTakes && !story.seen);
  if (tells_card && claim.role && claim.role != role) story.seen = claim.role;
}

void Ledger::record_statements(const std::string& timestamp) {
  Claims claims = latest_.claims;
  const Story& story = stories_[latest_.seat];
  if (story.target && story.seen) claims.push_back({kSighting, story.seen, story.target});  // pieced together
  for (Claim& claim : claims) {
    claim.probability = claim.certainty = 1;
    const auto is_same = [&](const Statement& made) { return made.seat == latest_.seat && made.claim == claim; };
    if (std::ranges::none_of(statements_, is_same)) statements_.push_back({latest_.seat, claim, lines_, timestamp});
  }
}

const Entry& Ledger::add(const SeatedLine& line, std::vector<Sentence> sentences, const std::string& timestamp,
                         const std::optional<Claims>& claims) {
  const std::vector<int> mentions = line.mentions();
  int last_seat = std::max(line.seat, mentions.empty() ? 0 : std::ranges::max(mentions));
  for (const Claim& claim : claims.value_or(Claims()))
    last_seat = std::max({last_seat, claim.about.value_or(0), claim.other.value_or(0)});
  stories_.resize(std::max<size_t>(stories_.size(), last_seat + 1));
  Story& story = stories_[line.seat];
  const bool goes_on = lines_ > 0 && line.seat == exchange_.speaker;
  if (goes_on) exchange_.prompt.reset();
  if (!goes_on && lines_ > 0) exchange_.other = exchange_.speaker;
  exchange_.speaker = line.seat;
  exchange_.standing_role = story.role();

  const Claims found = claims ? *claims : find_claims(sentences, exchange_, *schema_);
  const Claims all = claims ? with_implied(found, line.seat, *schema_) : found;  // the rules give the roles too
  tally_.add(line.seat, all);
  latest_ = {.seat = line.seat,

             .roles_named = roles_named(sentences),
             .goes_on = goes_on,
             .was_named = has(last_mentions_, line.seat)};
  std::ranges::copy_if(found, std::back_inserter(latest_.likely), &Claim::is_likely);
  std::ranges::copy_if(all, std::back_inserter(latest_.claims),
                       [](const Claim& claim) { return claim.is_likely() && !claim.is_hedged; });
  if (std::ranges::count(latest_.claims, kRetraction, &Claim::kind) > 0) story.retracted = !story.roles.empty();
  // Of several roles in one breath, the first is the story, and the rest are mostly what came of it.
  const auto first =
      std::ranges::find_if(latest_.claims, [](const Claim& claim) { return claim.kind == kRole && claim.role; });
  if (const auto role = first == latest_.claims.end() ? std::nullopt : first->role) record_role(*role);
  for (const Claim& claim : latest_.claims) record_detail(claim);

  ++lines_;
  ++story.lines;
  record_statements(timestamp);
  if (std::ranges::any_of(sentences, &Sentence::is_question)) ++story.questions;
  if (std::ranges::count(latest_.claims, kAscribes, &Claim::kind) > 0) ++story.accusations;
  last_mentions_ = mentions;
  exchange_.prompt = sentences.empty() ? std::nullopt : std::optional(std::move(sentences.back()));
  return latest_;
}

}  // namespace miva
