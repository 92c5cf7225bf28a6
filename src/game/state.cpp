#include "game/state.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace miva {
namespace {

constexpr int kLineFeatures = 15;
constexpr int kStoryFeatures = 10;
constexpr int kFeaturesOfEachRole = 5;

float flag(bool value) { return value ? 1 : 0; }
float log_count(int count) { return std::log1p(static_cast<float>(count)) / 3; }

// How well the speaker's claim stands.
std::vector<float> story_features(const Ledger& ledger) {
  const int seat = ledger.latest().seat;
  const Story& story = ledger.stories()[seat];
  const auto role = story.role();
  if (!role) return std::vector<float>(kStoryFeatures);
  const std::vector<int>& claimants = ledger.claimants(*role);
  const int copies = ledger.schema().roles[*role].copies;
  const auto earlier = std::ranges::find(claimants, seat) - claimants.begin();
  const auto standing =
      std::ranges::count_if(claimants, [&](int other) { return ledger.stories()[other].role() == role; });
  const bool crowded = std::ssize(claimants) > copies;
  const bool alone = copies == 1 && !crowded;
  const auto is_unclaimed = [&](int ascribed) { return !has(story.roles, ascribed); };
  return {flag(standing > copies),
          flag(crowded && earlier < copies),
          flag(earlier >= copies),
          flag(earlier > 0),
          flag(alone),
          flag(alone) * log_count(ledger.lines() - 1 - story.first_claim),
          flag(story.roles.size() > 1),
          flag(has(story.ascribed, *role)),
          flag(std::ranges::any_of(story.ascribed, is_unclaimed)),
          flag(!story.confirmed_by.empty())};
}

}  // namespace

int state_width(const Schema& schema) {
  return kLineFeatures + kStoryFeatures + (kFeaturesOfEachRole * static_cast<int>(schema.roles.size()));
}

std::vector<float> state_features(const Ledger& ledger, size_t players) {
  using enum ClaimKind;
  const Entry& entry = ledger.latest();
  const Story& story = ledger.stories()[entry.seat];
  // Counts are centred on what is usual, so that the linear lie head does not use them as a bias.
  std::vector<float> features = {
      flag(entry.repeats),
      flag(entry.changes),
      flag(entry.goes_on),
      flag(entry.was_named),
      log_count(ledger.lines() - 1) - 1.3F,
      log_count(story.lines - 1) - 0.8F,
      players == 0 ? 0 : static_cast<float>(std::min<size_t>(players, 10)) - 5,
      (6 * static_cast<float>(story.questions + 1) / static_cast<float>(story.lines + 4)) - 1.4F,
      (6 * log_count(story.accusations)) - 0.6F};
  for (const ClaimKind kind : {kHolds, kAscribes, kSighting, kSwap, kRetraction, kConfirmation}) {
    features.push_back(flag(std::ranges::count(entry.claims, kind, &Claim::kind) > 0));
  }
  std::ranges::copy(story_features(ledger), std::back_inserter(features));
  for (int role = 0; std::cmp_less(role, ledger.schema().roles.size()); ++role) {
    const bool mine = has(story.roles, role);
    features.insert(features.end(), {flag(std::ranges::count(entry.claims, Claim{kRole, role, entry.seat}) > 0),
                                     flag(has(entry.roles_named, role)), flag(mine), flag(story.role() == role),
                                     flag(ledger.claimants(role).size() > (mine ? 1 : 0))});
  }
  return features;
}

}  // namespace miva
