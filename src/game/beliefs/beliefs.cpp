#include "game/beliefs/beliefs.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

constexpr size_t kPlayersIfUnknown = 5;

// From about -2 to 2.
float scaled_log_odds(double probability) {
  constexpr double kSurest = 0.98;
  constexpr double kLeastSure = 0.02;
  const double p = std::clamp(probability, kLeastSure, kSurest);
  return static_cast<float>(std::log(p / (1 - p)) / 2);
}

// How far the speaker is believed, as scaled log-odds. Each is 0 where it does not apply.
struct Credence {
  float role = 0;         // that they were dealt the role which they stand by
  float village = 0;      // that they were dealt a card of the village
  float about_other = 0;  // that the line is right about someone else's card
  bool has_role = false;
  bool claims_role_now = false;
  bool claims_village = false;
};

void add_credence_features(const Credence& credence, FeatureList& features) {
  features.add("belief_in_role", credence.role);
  features.add("belief_in_role_claimed_now", credence.claims_role_now ? credence.role : 0);
  features.add("belief_in_village_role", credence.claims_village ? credence.role : 0);
  features.add("belief_in_village_without_claim", credence.has_role ? 0 : credence.village);
  features.add("belief_in_village_with_claim", credence.has_role ? credence.village : 0);
  features.add("belief_in_claim_about_other", credence.about_other);
}

// All that a story says of the night, with seats for its players.
std::optional<Report> whole_report(int seat, const Story& story, const Schema& schema, size_t players) {
  const auto role = story.role();
  if (!role) return std::nullopt;
  const Report nothing{.player = seat, .role = *role, .target = seat};
  Report report = report_of(seat, story, schema).value_or(nothing);
  const Power power = schema.roles[*role].power;
  if (power == Power::kLooks && !report.card) report.centre = story.centre;
  if (power == Power::kTakes && story.target) report.swap = {seat, *story.target};
  if (power == Power::kSwaps && story.target && story.second_target)
    report.swap = {*story.target, *story.second_target};
  if (role == schema.role_named("Mason") && story.target && story.target != seat) {
    report.target = *story.target;
    report.card = role;
    report.answers = static_cast<int>(players) - 1;
  }
  if (role == schema.role_named("Insomniac") && story.holds) {
    report.card = story.holds;
    report.at_dawn = true;
    if (story.holds == role) report.answers = 1;  // it is what any liar would say
  }
  return report == nothing ? std::nullopt : std::optional(report);
}

}  // namespace

Beliefs::Beliefs(const Priors& priors, const Roster& roster, const Schema& schema, int version)
    : priors_(&priors),
      prior_(priors.deals),
      players_(roster.players.empty() ? kPlayersIfUnknown : roster.players.size()),
      version_(version) {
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

bool Beliefs::update(const Ledger& ledger) {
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
    auto report =
        version_ == 1 ? report_of(seat, stories[seat], schema) : whole_report(seat, stories[seat], schema, players_);
    if (!slot || !report) continue;
    std::vector<int*> people = {&report->player, &report->target};
    if (report->swap) people.insert(people.end(), {&report->swap->first, &report->swap->second});
    if (!std::ranges::all_of(people, [&](const int* person) { return slot_of(*person).has_value(); })) continue;
    for (int* person : people) *person = slots_.at(*person);
    evidence.reports.push_back(*report);
  }
  std::ranges::stable_partition(evidence.reports,
                                [&](const Report& report) { return schema.roles[report.role].power != Power::kSwaps; });
  evidence.likelihoods.resize(std::clamp(players_, slots_.size(), cards_), priors_->likelihoods({}, schema));
  if (evidence == evidence_) return false;
  evidence_ = std::move(evidence);
  posterior_ = dealt_posterior(prior_, evidence_, priors_->misreport);
  // With every card spoken for, a stranger is no player, and is given the last beliefs that there were about one.
  if (slots_.size() < posterior_.size() || stranger_.empty()) stranger_ = posterior_.back();
  return true;
}

const std::vector<double>& Beliefs::dealt(int seat) const {
  return slots_.contains(seat) ? posterior_[slots_.at(seat)] : stranger_;
}

void Beliefs::add_features(const Ledger& ledger, FeatureList& features) const {
  const Entry& entry = ledger.latest();
  const std::vector<double>& own = dealt(entry.seat);
  const auto role = ledger.stories()[entry.seat].role();
  const auto is_of_village = [&](size_t number) { return ledger.schema().roles[number].team == 0; };
  double village = 0;
  for (size_t i = 0; i < own.size(); ++i) village += is_of_village(i) ? own[i] : 0;
  Credence credence{.role = role ? scaled_log_odds(own[*role]) : 0,
                    .village = scaled_log_odds(village),
                    .has_role = role.has_value(),
                    .claims_role_now = std::ranges::count(entry.claims, ClaimKind::kRole, &Claim::kind) > 0,
                    .claims_village = role && is_of_village(*role)};
  for (const Claim& claim : entry.claims) {
    const bool of_other = claim.kind == ClaimKind::kAscribes || claim.kind == ClaimKind::kSighting;
    if (of_other && claim.about && claim.role) credence.about_other = scaled_log_odds(dealt(*claim.about)[*claim.role]);
  }
  add_credence_features(credence, features);
}

std::vector<std::string> Beliefs::feature_names() {
  FeatureList features(/*keeps_names=*/true);
  add_credence_features({}, features);
  return features.names();
}

}  // namespace miva
