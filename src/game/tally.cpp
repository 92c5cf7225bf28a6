#include "game/tally.h"

#include <algorithm>
#include <cmath>

namespace miva {
namespace {

void raise_to(double& value, double to) { value = std::max(value, to); }

}  // namespace

double log_count(double count) {
  constexpr double kLogOfTwenty = 3;
  return std::log1p(count) / kLogOfTwenty;
}

ByRole within_one(const ByRole& values) {
  return values.apply([](double value) { return std::clamp(value, 0.0, 1.0); });
}

ByRole larger(const ByRole& a, const ByRole& b) { return (a + b + std::abs(a - b)) / 2.0; }

double total(const ByRole& values) { return values.size() == 0 ? 0 : values.sum(); }

Tally::Tally(const Schema& schema) : schema_(&schema), copies_(schema.roles.size()), empty_(schema.roles.size()) {
  for (size_t role = 0; role < schema.roles.size(); ++role) copies_[role] = schema.roles[role].copies;
}

const Account& Tally::account(int seat) const {
  return seat >= 0 && std::cmp_less(seat, accounts_.size()) ? accounts_[seat] : empty_;
}

void Tally::record(const Claim& claim, Account& account) {
  using enum ClaimKind;
  constexpr double kHedgedWeight = 0.5;
  const double weight = claim.probability * claim.certainty * (claim.is_hedged ? kHedgedWeight : 1);
  const auto about = claim.about == latest_.seat ? std::nullopt : claim.about;
  raise_to(latest_.kinds.at(static_cast<size_t>(claim.kind)), claim.probability);
  if (claim.role) {
    const int role = *claim.role;
    if (claim.kind == kRole) raise_to(latest_.claimed[role], weight);
    if (claim.kind == kHolds) raise_to(account.holds[role], weight);
    if (claim.kind == kSighting && claim.of_centre) raise_to(account.centre[role], weight);
    if (claim.kind == kSighting && about)
      raise_to(account.saw.try_emplace(*about, copies_.size()).first->second[role], weight);
    if (claim.kind == kAscribes && about)
      raise_to(account.named.try_emplace(*about, copies_.size()).first->second[role], weight);
  }
  if (!about) return;
  if (claim.kind == kRobbery || claim.kind == kSwap) raise_to(account.moved[*about], weight);
  if (claim.kind == kSwap && claim.other) raise_to(account.moved[*claim.other], weight);
  if (claim.kind == kConfirmation) raise_to(account.backs[*about], weight);
  if (claim.kind == kDoubt) raise_to(account.doubts[*about], weight);
}

void Tally::record_role(Account& account) {
  constexpr double kUsualLateness = 1.1;
  ByRole& claimed = latest_.claimed;
  claimed /= std::max(1.0, total(claimed));
  const double had_claimed = std::min(1.0, total(account.ever));
  latest_.repeats = total(claimed * account.ever);
  latest_.changes = total(claimed * (1.0 - account.ever)) * had_claimed;
  raise_to(account.changed, latest_.changes);
  account.lateness += std::max(0.0, total(claimed) - had_claimed) * (log_count(lines_) - kUsualLateness);

  ByRole others = -account.standing;
  for (const Account& each : accounts_) others += each.standing;
  account.late += within_one(claimed - account.ever) * within_one(others - copies_ + 1.0);

  const double retracts = latest_.kinds[static_cast<size_t>(ClaimKind::kRetraction)];
  account.standing = account.standing * ((1 - total(claimed)) * (1 - retracts)) + claimed;
  account.ever = larger(account.ever, claimed);
}

void Tally::add(int seat, const Claims& claims) {
  accounts_.resize(std::max<size_t>(accounts_.size(), seat + 1), empty_);
  Account& account = accounts_[seat];
  ++lines_;
  ++account.lines;
  latest_ = {.seat = seat, .claims = claims, .claimed = ByRole(copies_.size())};
  for (const Claim& claim : claims) record(claim, account);
  record_role(account);
  for (size_t kind = 0; kind < kClaimKinds; ++kind) raise_to(account.kinds.at(kind), latest_.kinds.at(kind));
  latest_.standing = account.standing;
  latest_.ever = account.ever;
  latest_.retracted = account.kinds[static_cast<size_t>(ClaimKind::kRetraction)];
}

}  // namespace miva
