#include "game/ledger.h"

#include <algorithm>

namespace miva {
namespace {

using enum ClaimKind;

void add_once(std::vector<int>& items, int item) {
  if (!has(items, item)) items.push_back(item);
}

}  // namespace

void Ledger::record_role(int role, const std::string& timestamp) {
  Story& story = stories_[latest_.seat];
  if (story.roles.empty()) story.first_claim = lines_;
  const bool claimed_before = has(story.roles, role);
  latest_.repeats = claimed_before;
  latest_.changes = !claimed_before && !story.roles.empty();
  if (story.role() != role) {
    story.target = story.second_target = story.seen = std::nullopt;
    story.claimed_at = timestamp;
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
  if (claim.kind == kSighting && claim.about && claim.about != story.target) {
    if (story.target || power != Power::kTakes) story.seen.reset();
    story.target = claim.about;
  }
  const bool of_target = claim.about && claim.about == story.target && power != Power::kSwaps;
  const bool tells_card = (claim.kind == kSighting && (of_target || power == Power::kTakes)) ||
                          (claim.kind == kAscribes && of_target && !story.seen) ||
                          (claim.kind == kHolds && power == Power::kTakes && !story.seen);
  if (tells_card && claim.role && claim.role != role) story.seen = claim.role;
}

const Entry& Ledger::add(const SeatedLine& line, const std::string& timestamp) {
  const std::vector<int> mentions = line.mentions();
  const int last_seat = std::max(line.seat, mentions.empty() ? 0 : std::ranges::max(mentions));
  stories_.resize(std::max<size_t>(stories_.size(), last_seat + 1));
  Story& story = stories_[line.seat];
  const bool goes_on = lines_ > 0 && line.seat == exchange_.speaker;
  if (goes_on) exchange_.prompt.reset();
  if (!goes_on && lines_ > 0) exchange_.other = exchange_.speaker;
  exchange_.speaker = line.seat;
  exchange_.standing_role = story.role();

  const auto sentences = split_sentences(line, *schema_);
  latest_ = {.seat = line.seat,
             .claims = find_claims(sentences, exchange_, *schema_),
             .sentences = sentences,
             .goes_on = goes_on,
             .was_named = has(last_mentions_, line.seat)};
  for (const Sentence& sentence : sentences) {
    for (const Word& word : sentence.words) {
      if (word.role) add_once(latest_.roles_named, *word.role);
    }
  }
  if (std::ranges::count(latest_.claims, kRetraction, &Claim::kind) > 0) story.retracted = !story.roles.empty();
  // Of several roles in one breath, the first is the story, and the rest are mostly what came of it.
  const auto first = std::ranges::find(latest_.claims, kRole, &Claim::kind);
  if (const auto role = first == latest_.claims.end() ? std::nullopt : first->role) record_role(*role, timestamp);
  for (const Claim& claim : latest_.claims) record_detail(claim);

  ++lines_;
  ++story.lines;
  if (std::ranges::any_of(sentences, &Sentence::is_question)) ++story.questions;
  if (std::ranges::count(latest_.claims, kAscribes, &Claim::kind) > 0) ++story.accusations;
  last_mentions_ = mentions;
  exchange_.prompt = sentences.empty() ? std::nullopt : std::optional(sentences.back());
  return latest_;
}

}  // namespace miva
