#include "game/one_night/oracle.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "game/one_night/replay.h"

namespace miva {
namespace {

constexpr int kCards = static_cast<int>(Card::kUnknown);
constexpr int kOtherFeatures = 14;

// Larger than the other flags, since these all but decide the label and the lie head's weights move slowly.
float strong_flag(bool value) { return value ? 2 : 0; }

}  // namespace

Oracle::Oracle(const Game& game) : Oracle(game, infer_knowledge(game.secrets)) {}

Oracle::Oracle(const Game& game, std::vector<Knowledge> knows) : roster_(game.table.roster), knows_(std::move(knows)) {
  if (game.secrets.dealt.empty()) {
    refuse(
        "{}: the oracle track needs the dealt cards of {}; add a record with playerNames and startRoles, or use a "
        "public model",
        game.source, game.id);
  }
  std::ranges::transform(game.secrets.dealt, std::back_inserter(dealt_), card_named);
}

int Oracle::width() { return kCards + kOtherFeatures; }

std::optional<size_t> Oracle::player_at(int seat, const Seating& seating) const {
  const auto player = find_player(seating.people()[seat], roster_);
  return player && *player < dealt_.size() && dealt_[*player] != Card::kUnknown ? player : std::nullopt;
}

// Whether the claim agrees with what the player knew; nothing if they could not know.
std::optional<bool> Oracle::judge(const Claim& claim, size_t player, const Seating& seating) const {
  const Knowledge& knows = knows_[player];
  if (!claim.role) return std::nullopt;
  const auto card = static_cast<Card>(*claim.role);
  if (claim.kind == ClaimKind::kRole) return card == dealt_[player] || card == knows.role || card == knows.holds;
  const bool tells_own_card =
      claim.kind == ClaimKind::kHolds || (claim.kind == ClaimKind::kSighting && knows.role == Card::kRobber);
  if (tells_own_card) return knows.holds ? std::optional(card == *knows.holds) : std::nullopt;
  const auto other = claim.about ? player_at(*claim.about, seating) : std::nullopt;
  if (!other) return std::nullopt;
  const auto place = static_cast<int>(*other);
  if (std::ranges::count(knows.partners, place) > 0) return card == dealt_[*other];
  if (const auto seen = std::ranges::find(knows.seen, place, &SeenCard::place); seen != knows.seen.end())
    return card == seen->card;
  const bool knows_the_wolves = knows.role == Card::kWerewolf || knows.role == Card::kMinion;
  return knows_the_wolves && card == Card::kWerewolf ? std::optional(false) : std::nullopt;
}

std::optional<bool> Oracle::is_truthful(const Entry& entry, const Seating& seating) const {
  const auto player = player_at(entry.seat, seating);
  if (!player) return std::nullopt;
  std::optional<bool> truthful;
  for (const Claim& claim : entry.claims) {
    if (const auto agrees = judge(claim, *player, seating)) truthful = truthful.value_or(true) && *agrees;
  }
  return truthful;
}

void Oracle::add_features(const Ledger& ledger, const Seating& seating, std::vector<float>& state) const {
  const Entry& entry = ledger.latest();
  const auto player = player_at(entry.seat, seating);
  if (!player) {
    state.resize(state.size() + width());
    return;
  }
  const Knowledge& knows = knows_[*player];
  const auto says = [&](bool of_role, bool truly) {
    return std::ranges::any_of(entry.claims, [&](const Claim& claim) {
      return (claim.kind == ClaimKind::kRole) == of_role && judge(claim, *player, seating) == truly;
    });
  };
  const auto role = ledger.stories()[entry.seat].role();
  const auto story = judge({ClaimKind::kRole, role}, *player, seating);
  const bool village = is_village(knows.role);
  const bool turned = village && knows.holds && *knows.holds != Card::kUnknown && !is_village(*knows.holds);
  const bool names_own = std::ranges::count(entry.roles_named, static_cast<int>(dealt_[*player])) > 0;
  for (int card = 0; card < kCards; ++card)
    state.push_back(strong_flag(static_cast<Card>(card) == dealt_[*player]) / 2);
  state.insert(state.end(),
               {strong_flag(village), strong_flag(!village), strong_flag(turned), strong_flag(says(true, true)),
                strong_flag(says(true, false)), strong_flag(says(false, true)), strong_flag(says(false, false)),
                strong_flag(story == true), strong_flag(story == false), strong_flag(!village && story == true),
                strong_flag(village && story == false), strong_flag(names_own), strong_flag(names_own && !village),
                strong_flag(!names_own && !entry.roles_named.empty() && !village)});
}

std::string Oracle::explain(const Ledger& ledger, const Seating& seating) const {
  const auto player = player_at(ledger.latest().seat, seating);
  if (!player) return "oracle: the speaker's card is unknown";
  std::string text = "oracle: dealt " + card_name(dealt_[*player]);
  if (const auto holds = knows_[*player].holds) text += ", saw their card as " + card_name(*holds);
  return text;
}

}  // namespace miva
