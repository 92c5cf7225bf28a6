#include "game/first_state.h"

#include <algorithm>
#include <cmath>

namespace miva {
namespace {

using NamedFeatures = std::vector<std::pair<std::string, float>>;

float flag(bool value) { return value ? 1 : 0; }

float rough_log(int count) {
  constexpr float kLogOfTwenty = 3;  // so that twenty comes to about 1
  return std::log1p(static_cast<float>(count)) / kLogOfTwenty;
}

NamedFeatures line_features(const Entry& entry) {
  return {{"repeats_role", flag(entry.repeats)},
          {"changes_role", flag(entry.changes)},
          {"follows_own_line", flag(entry.goes_on)},
          {"was_just_named", flag(entry.was_named)}};
}

// Each is centred on what is usual, so that the linear lie head does not use it as a bias.
NamedFeatures count_features(const Ledger& ledger, size_t players) {
  constexpr float kUsualGameLines = 1.3F;
  constexpr float kUsualSpeakerLines = 0.8F;
  constexpr float kUsualPlayers = 5;
  constexpr size_t kLargestTable = 10;
  constexpr float kUsualQuestions = 1.4F;
  constexpr float kUsualAccusations = 0.6F;
  constexpr float kSpread = 6;    // brings the last two to about the range of a flag
  constexpr int kPriorLines = 4;  // each player starts as if one in this many lines had been a question

  const Story& story = ledger.stories()[ledger.latest().seat];
  const float questions =
      kSpread * static_cast<float>(story.questions + 1) / static_cast<float>(story.lines + kPriorLines);
  return {{"lines_in_game", rough_log(ledger.lines() - 1) - kUsualGameLines},
          {"lines_by_speaker", rough_log(story.lines - 1) - kUsualSpeakerLines},
          {"players", players == 0 ? 0 : static_cast<float>(std::min(players, kLargestTable)) - kUsualPlayers},
          {"questions_by_speaker", questions - kUsualQuestions},
          {"accusations_by_speaker", (kSpread * rough_log(story.accusations)) - kUsualAccusations}};
}

NamedFeatures claim_features(const Entry& entry) {
  const auto has_kind = [&](ClaimKind kind) { return flag(std::ranges::count(entry.claims, kind, &Claim::kind) > 0); };
  return {
      {"tells_own_card_now", has_kind(ClaimKind::kHolds)},    {"gives_another_a_role", has_kind(ClaimKind::kAscribes)},
      {"tells_of_seen_card", has_kind(ClaimKind::kSighting)}, {"tells_of_swap", has_kind(ClaimKind::kSwap)},
      {"retracts", has_kind(ClaimKind::kRetraction)},         {"backs_another", has_kind(ClaimKind::kConfirmation)}};
}

// How well the speaker's claimed role stands. All is false while they claim none.
struct Standing {
  bool is_contested = false;   // more players stand by the role than there are cards of it
  bool was_first = false;      // of too many who ever claimed it
  bool came_too_late = false;  // all its cards had been claimed
  bool came_second = false;    // or later
  bool is_unrivalled = false;  // for a role with one card
  int unrivalled_lines = 0;    // since the speaker's first claim
  bool has_changed = false;
  bool is_ascribed = false;  // someone else has given them this role
  bool is_denied = false;    // or one that they never claimed
  bool is_backed = false;
};

Standing standing_of(const Ledger& ledger) {
  const int seat = ledger.latest().seat;
  const Story& story = ledger.stories()[seat];
  const auto role = story.role();
  if (!role) return {};
  const std::vector<int>& claimants = ledger.claimants(*role);
  const int copies = ledger.schema().roles[*role].copies;
  const auto earlier = std::ranges::find(claimants, seat) - claimants.begin();
  const auto stands_by_it = [&](int other) { return ledger.stories()[other].role() == role; };
  const auto is_unclaimed = [&](int ascribed) { return !has(story.roles, ascribed); };
  const bool is_overclaimed = std::ssize(claimants) > copies;
  const bool is_unrivalled = copies == 1 && !is_overclaimed;
  return {.is_contested = std::ranges::count_if(claimants, stands_by_it) > copies,
          .was_first = is_overclaimed && earlier < copies,
          .came_too_late = earlier >= copies,
          .came_second = earlier > 0,
          .is_unrivalled = is_unrivalled,
          .unrivalled_lines = is_unrivalled ? ledger.lines() - 1 - story.first_claim : 0,
          .has_changed = story.roles.size() > 1,
          .is_ascribed = has(story.ascribed, *role),
          .is_denied = std::ranges::any_of(story.ascribed, is_unclaimed),
          .is_backed = !story.confirmed_by.empty()};
}

NamedFeatures standing_features(const Standing& standing) {
  return {
      {"role_is_contested", flag(standing.is_contested)},   {"claimed_before_rivals", flag(standing.was_first)},
      {"claimed_too_late", flag(standing.came_too_late)},   {"claimed_after_another", flag(standing.came_second)},
      {"role_is_unrivalled", flag(standing.is_unrivalled)}, {"lines_unrivalled", rough_log(standing.unrivalled_lines)},
      {"has_changed_role", flag(standing.has_changed)},     {"others_give_same_role", flag(standing.is_ascribed)},
      {"others_give_other_role", flag(standing.is_denied)}, {"is_backed", flag(standing.is_backed)}};
}

NamedFeatures role_features(const Ledger& ledger, int role) {
  const Entry& entry = ledger.latest();
  const Story& story = ledger.stories()[entry.seat];
  const std::string& name = ledger.schema().roles[role].name;
  const bool claims_now = std::ranges::any_of(
      entry.claims, [&](const Claim& claim) { return claim.kind == ClaimKind::kRole && claim.role == role; });
  const bool has_claimed = has(story.roles, role);
  const size_t other_claimants = ledger.claimants(role).size() - (has_claimed ? 1 : 0);
  return {{"claims:" + name, flag(claims_now)},
          {"mentions:" + name, flag(has(entry.roles_named, role))},
          {"has_claimed:" + name, flag(has_claimed)},
          {"stands_by:" + name, flag(story.role() == role)},
          {"another_claimed:" + name, flag(other_claimants > 0)}};
}

}  // namespace

void add_first_state_features(const Ledger& ledger, size_t players, FeatureList& features) {
  const auto add = [&](const NamedFeatures& more) {
    for (const auto& [name, value] : more) features.add(name, value);
  };
  add(line_features(ledger.latest()));
  add(count_features(ledger, players));
  add(claim_features(ledger.latest()));
  add(standing_features(standing_of(ledger)));
  for (int role = 0; std::cmp_less(role, ledger.schema().roles.size()); ++role) add(role_features(ledger, role));
}

}  // namespace miva
