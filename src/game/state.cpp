#include "game/state.h"

#include <algorithm>
#include <cmath>

namespace miva {
namespace {

double at_most_one(double value) { return std::min(1.0, value); }

double kind_of(const std::array<double, kClaimKinds>& kinds, ClaimKind kind) {
  return kinds.at(static_cast<size_t>(kind));
}

double sum_of(const std::map<int, double>& by_seat) {
  double sum = 0;
  for (const auto& [seat, value] : by_seat) sum += value;
  return sum;
}

void add_by_role(const char* name, const ByRole& values, const Schema& schema, FeatureList& features) {
  for (size_t role = 0; role < values.size(); ++role) features.add(name, schema.roles[role].name, values[role]);
}

void add_by_team(const char* name, const ByRole& values, const Schema& schema, FeatureList& features) {
  std::vector<double> sums(schema.teams.size());
  for (size_t role = 0; role < values.size(); ++role) sums[schema.roles[role].team] += values[role];
  for (size_t team = 0; team < sums.size(); ++team) features.add(name, schema.teams[team], at_most_one(sums[team]));
}

// What everyone else has claimed for themselves, and has said of one seat.
struct Others {
  ByRole standing, ever, centre, saw, named;
  double backed = 0;
  double doubted = 0;
  double moved = 0;

  Others(const Tally& tally, int seat)
      : standing(tally.copies().size()), ever(standing), centre(standing), saw(standing), named(standing) {
    for (int other = 0; const Account& account : tally.accounts()) {
      if (other++ == seat) continue;
      standing += account.standing;
      ever += account.ever;
      centre = larger(centre, account.centre);
      if (account.saw.contains(seat)) saw = larger(saw, account.saw.at(seat));
      if (account.named.contains(seat)) named += account.named.at(seat);
      if (account.backs.contains(seat)) backed += account.backs.at(seat);
      if (account.doubts.contains(seat)) doubted += account.doubts.at(seat);
      if (account.moved.contains(seat)) moved += account.moved.at(seat);
    }
  }
};

// How `role`, as this player's story, fits with what the others say.
void add_standing_features(const Tally& tally, const Account& own, const ByRole& role, const Others& others,
                           FeatureList& features) {
  const ByRole& copies = tally.copies();
  const ByRole is_single = within_one(2.0 - copies);
  features.add("has_role", total(role));
  features.add("role_is_contested", total(role * within_one(others.standing - copies + 1.0)));
  features.add("role_was_contested", total(role * within_one(others.ever - copies + 1.0)));
  features.add("claimed_too_late", total(role * own.late));
  features.add("role_is_shared", total(role * within_one(others.standing)));
  features.add("role_is_unrivalled", total(role * is_single * (1.0 - within_one(others.ever))));
  features.add("role_was_seen_in_centre", total(role * others.centre));
  features.add("seen_as_this_role", total(role * others.saw));
  features.add("seen_as_another_role", at_most_one(total((total(role) - role) * others.saw)));
  features.add("named_as_this_role", total(role * within_one(others.named)));
  add_by_team("claims_team", role, tally.schema(), features);
  add_by_role("stands_by", role, tally.schema(), features);
}

// What this player says of the others, and whether their own stories agree.
void add_witness_features(const Tally& tally, const Account& own, const Others& others, FeatureList& features) {
  ByRole saw(tally.copies().size());
  ByRole named(tally.copies().size());
  double agreed = 0;
  double disputed = 0;
  for (const auto& [seat, roles] : own.saw) {
    const ByRole& theirs = tally.account(seat).standing;
    agreed += total(roles * theirs);
    disputed += total(roles * (total(theirs) - theirs));
    saw += roles;
  }
  for (const auto& [seat, roles] : own.named) named += roles;
  double took_their_card = 0;
  for (const auto& [seat, weight] : own.moved)
    took_their_card += weight * total(tally.account(seat).standing * own.holds);
  features.add("sighting_is_agreed", at_most_one(agreed));
  features.add("sighting_is_disputed", at_most_one(disputed));
  features.add("centre_card_is_claimed", at_most_one(total(own.centre * others.standing)));
  features.add("robbery_is_agreed", at_most_one(took_their_card));
  features.add("backs_others", at_most_one(sum_of(own.backs)));
  features.add("doubts_others", at_most_one(sum_of(own.doubts) / 2));
  add_by_team("has_seen", saw, tally.schema(), features);
  add_by_team("has_named", named / 2.0, tally.schema(), features);
}

void add_story_features(const Tally& tally, int seat, const ByRole& role, FeatureList& features) {
  constexpr double kPriorLines = 2;
  const Schema& schema = tally.schema();
  const Account& own = tally.account(seat);
  const Others others(tally, seat);
  add_standing_features(tally, own, role, others, features);
  add_witness_features(tally, own, others, features);
  features.add("first_role_came_late", own.lateness);
  features.add("has_changed_role", own.changed);
  features.add("has_retracted", kind_of(own.kinds, ClaimKind::kRetraction));
  features.add("has_denied", kind_of(own.kinds, ClaimKind::kDenial));
  features.add("has_insisted", kind_of(own.kinds, ClaimKind::kInsistence));
  features.add("is_backed", at_most_one(others.backed));
  features.add("is_doubted", at_most_one(others.doubted / 2));
  features.add("card_was_moved", at_most_one(others.moved));
  features.add("others_contest_a_role", at_most_one(total(within_one(others.standing - tally.copies()))));
  const double usual_lines = tally.lines() / static_cast<double>(std::max<size_t>(1, tally.accounts().size()));
  features.add("share_of_talk", std::log((own.lines + kPriorLines) / (usual_lines + kPriorLines)));
  add_by_team("has_claimed", own.ever, schema, features);
  add_by_team("says_they_hold", own.holds, schema, features);
  add_by_team("seen_as", others.saw, schema, features);
  add_by_team("named_as", others.named / 2.0, schema, features);
  add_by_team("others_claim", others.standing / 2.0, schema, features);
}

// The roles that a line gives to others, beside the ones that they claim in `tally`.
void add_ascription_features(const Tally& tally, const TalliedLine& line, FeatureList& features) {
  double agrees = 0;
  double clashes = 0;
  double once_agreed = 0;
  ByRole given(tally.copies().size());
  for (const Claim& claim : line.claims) {
    const bool gives_role = claim.kind == ClaimKind::kSighting || claim.kind == ClaimKind::kAscribes;
    if (!gives_role || !claim.about || !claim.role || claim.about == line.seat) continue;
    const double weight = claim.probability * claim.certainty;
    const Account& theirs = tally.account(*claim.about);
    agrees += weight * theirs.standing[*claim.role];
    clashes += weight * (total(theirs.standing) - theirs.standing[*claim.role]);
    once_agreed += weight * theirs.ever[*claim.role];
    given[*claim.role] += weight;
  }
  features.add("gives_their_own_role", at_most_one(agrees));
  features.add("gives_another_role", at_most_one(clashes));
  features.add("gives_a_role_once_claimed", at_most_one(once_agreed));
  add_by_team("gives_team", given, tally.schema(), features);
}

// Each is centred on what is usual, so that the linear lie head does not use it as a bias.
void add_count_features(const Tally& tally, size_t players, FeatureList& features) {
  constexpr double kUsualLines = 1.3;
  constexpr double kUsualPlayers = 5;
  constexpr size_t kLargestTable = 10;
  features.add("lines_in_game", log_count(tally.lines()) - kUsualLines);
  features.add("players", players == 0 ? 0 : static_cast<double>(std::min(players, kLargestTable)) - kUsualPlayers);
}

}  // namespace

void add_state_features(const Ledger& ledger, size_t players, FeatureList& features) {
  const Tally& tally = ledger.tally();
  const TalliedLine& line = tally.latest();
  const Entry& entry = ledger.latest();
  for (size_t kind = 0; kind < kClaimKinds; ++kind)
    features.add("line", form_of(static_cast<ClaimKind>(kind)).word, line.kinds.at(kind));
  double hedged = 0;
  for (const Claim& claim : line.claims) hedged += claim.is_hedged ? claim.probability : 0;
  features.add("is_hedged", at_most_one(hedged));
  features.add("repeats_role", line.repeats);
  features.add("changes_role", line.changes);
  features.flag("follows_own_line", entry.goes_on);
  features.flag("was_just_named", entry.was_named);
  add_count_features(tally, players, features);
  add_by_role("claims", line.claimed, tally.schema(), features);
  ByRole mentioned(tally.copies().size());
  for (const int role : entry.roles_named) mentioned[role] = 1;
  add_by_role("mentions", mentioned, tally.schema(), features);
  add_ascription_features(tally, line, features);
  add_story_features(tally, line.seat, line.standing, features);
}

void add_player_features(const Tally& tally, int seat, FeatureList& features) {
  add_story_features(tally, seat, tally.account(seat).standing, features);
}

void add_hindsight_features(const Tally& at_end, const TalliedLine& line, FeatureList& features) {
  const Account& own = at_end.account(line.seat);
  const double dropped = total(line.standing * (1.0 - own.standing));
  const double tells_of_night = at_most_one(
      total(line.claimed) + std::max({kind_of(line.kinds, ClaimKind::kHolds), kind_of(line.kinds, ClaimKind::kSighting),
                                      kind_of(line.kinds, ClaimKind::kInsistence)}));
  features.add("story_was_kept", total(line.standing * own.standing));
  features.add("story_was_dropped", dropped);
  features.add("tells_a_dropped_story", tells_of_night * dropped);
  features.add("claim_was_kept", total(line.claimed * own.standing));
  features.add("claim_was_dropped", total(line.claimed * (1.0 - own.standing)));
  features.add("retracts_later", kind_of(own.kinds, ClaimKind::kRetraction) - line.retracted);
  add_by_team("claims_later", own.ever - line.ever, at_end.schema(), features);
  add_ascription_features(at_end, line, features);
  add_story_features(at_end, line.seat, line.standing, features);
}

}  // namespace miva
