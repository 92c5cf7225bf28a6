#include "game/one_night/beliefs.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

constexpr size_t kUsualPlayers = 5;

float scaled_log_odds(double probability) {
  const double p = std::clamp(probability, 0.02, 0.98);
  return static_cast<float>(std::log(p / (1 - p)) / 2);
}

}  // namespace

Beliefs::Beliefs(const Priors& priors, const Roster& roster, const Schema& schema)
    : priors_(&priors), prior_(priors.deals), players_(roster.players.empty() ? kUsualPlayers : roster.players.size()) {
  if (roster.deck.empty()) {
    for (const Role& role : schema.roles) cards_ += role.copies;
    return;
  }
  std::vector<int> copies(schema.roles.size());
  for (const std::string& card : roster.deck) {
    const auto role = schema.role_named(card);
    if (!role)
      refuse("the deck has {}, which this model does not know; correct it, or leave \"deck\" out of the record",
             quote(card));
    ++copies[*role];
  }
  prior_ = prior_of_deck(copies);
  cards_ = roster.deck.size();
}

void Beliefs::update(const Ledger& ledger) {
  const std::vector<Story>& stories = ledger.stories();
  const Schema& schema = ledger.schema();
  Evidence evidence;
  slots_.clear();
  const auto slot_of = [&](int seat) -> std::optional<int> {
    if (!slots_.contains(seat) && slots_.size() < cards_) {
      slots_.emplace(seat, static_cast<int>(slots_.size()));
      evidence.likelihoods.push_back(priors_->likelihoods(stories[seat], schema));
    }
    return slots_.contains(seat) ? std::optional(slots_[seat]) : std::nullopt;
  };
  for (int seat = 0; std::cmp_less(seat, stories.size()); ++seat) {
    const auto slot = stories[seat].roles.empty() ? std::nullopt : slot_of(seat);
    const auto report = report_of(seat, stories[seat], schema);
    const auto target = slot && report ? slot_of(report->target) : std::nullopt;
    if (slot && report && target) evidence.reports.push_back({*slot, report->role, *target, report->card});
  }
  evidence.likelihoods.resize(std::clamp(players_, slots_.size(), cards_), priors_->likelihoods({}, schema));
  if (evidence == evidence_) return;
  evidence_ = std::move(evidence);
  posterior_ = dealt_posterior(prior_, evidence_, priors_->misreport);
  // With every card spoken for, a stranger is no player, and is given the last beliefs that there were about one.
  if (slots_.size() < posterior_.size() || stranger_.empty()) stranger_ = posterior_.back();
}

const std::vector<double>& Beliefs::dealt(int seat) const {
  return slots_.contains(seat) ? posterior_[slots_.at(seat)] : stranger_;
}

std::vector<float> Beliefs::features(const Ledger& ledger) const {
  const Entry& entry = ledger.latest();
  const std::vector<double>& own = dealt(entry.seat);
  const auto role = ledger.stories()[entry.seat].role();
  double village = 0;
  for (size_t i = 0; i < own.size(); ++i) village += ledger.schema().roles[i].team == 0 ? own[i] : 0;
  const float story = role ? scaled_log_odds(own[*role]) : 0;
  const float team = scaled_log_odds(village);
  float told_now = 0;
  float about_other = 0;
  for (const Claim& claim : entry.claims) {
    if (claim.kind == ClaimKind::kRole) told_now = story;
    const bool of_other = claim.kind == ClaimKind::kAscribes || claim.kind == ClaimKind::kSighting;
    if (of_other && claim.about && claim.role) about_other = scaled_log_odds(dealt(*claim.about)[*claim.role]);
  }
  const bool claims_village = role && ledger.schema().roles[*role].team == 0;
  return {story, told_now, claims_village ? story : 0, role ? 0 : team, role ? team : 0, about_other};
}

}  // namespace miva
