#include "game/tags.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace miva {
namespace {

constexpr std::array kPairedKinds = {ClaimKind::kSwap, ClaimKind::kSighting, ClaimKind::kAscribes};
constexpr int kCentre = -2;  // as a choice of person
constexpr int kUnknownChoice = -1;

ClaimKind kind_of_slot(int slot) {
  return slot < kClaimKinds ? static_cast<ClaimKind>(slot) : kPairedKinds.at(slot - kClaimKinds);
}

std::optional<int> nth(const std::vector<int>& items, size_t n) {
  return n < items.size() ? std::optional(items[n]) : std::nullopt;
}

std::vector<int> each_once(const std::vector<int>& items) {
  std::vector<int> distinct;
  std::ranges::copy_if(items, std::back_inserter(distinct), [&](int item) { return !has(distinct, item); });
  return distinct;
}

// What each of a slot's scores would choose. Pointing at nothing chooses nothing.
using TagChoices = std::vector<std::optional<int>>;

TagChoices person_choices(const Referents& referents) {
  TagChoices choices(referents.people.begin(), referents.people.end());
  choices.insert(choices.end(), {kCentre, kUnknownChoice});
  return choices;
}

TagChoices role_choices(const Referents& referents, const Schema& schema) {
  TagChoices choices(referents.roles.begin(), referents.roles.end());
  for (int role = 0; std::cmp_less(role, schema.roles.size()); ++role) choices.emplace_back(role);
  choices.emplace_back(kUnknownChoice);
  return choices;
}

void mark_right_choices(const TagChoices& choices, int right, std::span<float> targets) {
  if (std::ranges::count(choices, right) == 0) right = kUnknownChoice;
  for (size_t i = 0; i < choices.size(); ++i) {
    if (choices[i]) targets[i] = choices[i] == right ? 1 : 0;
  }
}

struct Chosen {
  int choice = kUnknownChoice;
  float probability = 1;

  std::optional<int> known() const { return choice >= 0 ? std::optional(choice) : std::nullopt; }
};

// By a softmax, in which the scores that choose the same add up.
Chosen choose(const TagChoices& choices, std::span<const float> scores, std::optional<int> taken = {}) {
  float largest = -INFINITY;
  for (size_t i = 0; i < choices.size(); ++i) largest = choices[i] ? std::max(largest, scores[i]) : largest;
  std::map<int, float> weights;
  float total = 0;
  for (size_t i = 0; const std::optional<int>& choice : choices) {
    const float weight = std::exp(scores[i++] - largest);
    if (!choice || choice == taken) continue;
    weights[*choice] += weight;
    total += weight;
  }
  const auto [choice, weight] = *std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; });
  return {choice, weight / total};
}

}  // namespace

int slot_width(const Schema& schema) { return kRoleScores + kPointedRoles + static_cast<int>(schema.roles.size()) + 1; }

Referents ReferentTracker::add(const SeatedLine& line, const std::vector<Sentence>& sentences) {
  const std::vector<int> named = each_once(line.mentions());
  const std::vector<int> roles = roles_named(sentences);
  std::erase(speakers_, line.seat);
  const auto own = last_role_by_.find(line.seat);
  const Referents referents{
      .speaker = line.seat,
      .people = {nth(named, 0), nth(named, 1), nth(speakers_, 0), nth(speakers_, 1), nth(speakers_, 2), last_person_,
                 line.seat},
      .roles = {nth(roles, 0), nth(roles, 1), nth(roles, 2), nth(roles, roles.size() - 1), last_role_,
                own == last_role_by_.end() ? std::nullopt : std::optional(own->second)}};
  speakers_.insert(speakers_.begin(), line.seat);
  if (!named.empty()) last_person_ = named.back();
  if (!roles.empty()) last_role_ = last_role_by_[line.seat] = roles.back();
  return referents;
}

std::vector<float> tag_targets(const Claims& claims, const Referents& referents, const Schema& schema) {
  const auto width = static_cast<size_t>(slot_width(schema));
  std::vector<float> targets(kTagSlots * width, kNoTag);
  for (size_t slot = 0; slot < kTagSlots; ++slot) targets[(slot * width) + kFilledScore] = 0;
  const auto fill_free_slot = [&](const Claim& claim, std::optional<int> person) {
    for (int slot = 0; slot < kTagSlots; ++slot) {
      const std::span<float> own = std::span(targets).subspan(slot * width, width);
      if (kind_of_slot(slot) != claim.kind || own[kFilledScore] > 0) continue;
      own[kFilledScore] = 1;
      own[kHedgedScore] = claim.is_hedged ? 1 : 0;
      if (form_of(claim.kind).people > 0) {
        mark_right_choices(person_choices(referents), person.value_or(claim.of_centre ? kCentre : kUnknownChoice),
                           own.subspan(kPersonScores));
      }
      if (form_of(claim.kind).has_role)
        mark_right_choices(role_choices(referents, schema), claim.role.value_or(kUnknownChoice),
                           own.subspan(kRoleScores));
      return;
    }
  };
  for (const Claim& claim : claims) {
    fill_free_slot(claim, claim.about);
    if (claim.kind == ClaimKind::kSwap) fill_free_slot(claim, claim.other);
  }
  return targets;
}

Claims claims_of_tags(std::span<const float> scores, const Referents& referents, const Schema& schema) {
  const auto width = static_cast<size_t>(slot_width(schema));
  const TagChoices people = person_choices(referents);
  const TagChoices roles = role_choices(referents, schema);
  Claims claims;
  for (int slot = 0; slot < kTagSlots; ++slot) {
    const std::span<const float> own = scores.subspan(slot * width, width);
    const ClaimKind kind = kind_of_slot(slot);
    if (slot >= kClaimKinds && kind == ClaimKind::kSwap) {
      Claim& swap = claims[static_cast<size_t>(kind)];
      swap.other = choose(people, own.subspan(kPersonScores), swap.about).known();
      continue;
    }
    const Chosen person =
        form_of(kind).people > 0 ? choose(people, own.subspan(kPersonScores)) : Chosen{referents.speaker};
    const Chosen role = form_of(kind).has_role ? choose(roles, own.subspan(kRoleScores)) : Chosen();
    claims.push_back({.kind = kind,
                      .role = role.known(),
                      .about = person.known(),
                      .of_centre = person.choice == kCentre,
                      .is_hedged = own[kHedgedScore] > 0,
                      .probability = 1 / (1 + std::exp(-own[kFilledScore])),
                      .certainty = person.probability * role.probability});
  }
  return claims;
}

}  // namespace miva
