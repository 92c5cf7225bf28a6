#include "game/state.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace miva {
namespace {

constexpr int kFeaturesOfEachRole = 5;
constexpr int kOtherFeatures = 15;

bool has(const std::vector<int>& items, int item) { return std::ranges::find(items, item) != items.end(); }
float flag(bool value) { return value ? 1 : 0; }
float log_count(int count) { return std::log1p(static_cast<float>(count)) / 3; }

std::vector<int> roles_named(const std::vector<Sentence>& sentences) {
  std::vector<int> roles;
  for (const Sentence& sentence : sentences) {
    for (const Word& word : sentence.words) {
      if (word.role) roles.push_back(*word.role);
    }
  }
  return roles;
}

}  // namespace

int GameState::width(const Schema& schema) {
  return (kFeaturesOfEachRole * static_cast<int>(schema.roles.size())) + kOtherFeatures;
}

void GameState::record(int speaker, const std::vector<Claim>& claims) {
  // Backwards, because in "I robbed Ana and now I'm the Seer" the story is the Robber's.
  for (const auto [about, role] : std::views::reverse(claims)) {
    Player& player = players_[about];
    if (about != speaker) {
      if (!has(player.ascribed, role)) player.ascribed.push_back(role);
      continue;
    }
    if (player.roles.empty()) {
      player.claimed_at = lines_;
    } else {
      --holders_[player.roles.back()];
    }
    if (std::erase(player.roles, role) == 0) claimants_[role].push_back(speaker);
    player.roles.push_back(role);
    ++holders_[role];
  }
}

// How well the speaker's claim stands.
void GameState::describe_story(int speaker, std::vector<float>& features) const {
  constexpr size_t kStoryFeatures = 9;
  const Player& player = players_[speaker];
  if (player.roles.empty()) {
    features.resize(features.size() + kStoryFeatures);
    return;
  }
  const int role = player.roles.back();
  const int copies = schema_->roles[role].copies;
  const auto earlier = std::ranges::find(claimants_[role], speaker) - claimants_[role].begin();
  const bool crowded = std::ssize(claimants_[role]) > copies;
  const bool alone = copies == 1 && !crowded;
  const auto is_unclaimed = [&](int ascribed) { return !has(player.roles, ascribed); };
  features.insert(
      features.end(),
      {flag(holders_[role] > copies), flag(crowded && earlier < copies), flag(earlier >= copies), flag(earlier > 0),
       flag(alone), flag(alone) * log_count(lines_ - player.claimed_at), flag(player.roles.size() > 1),
       flag(has(player.ascribed, role)), flag(std::ranges::any_of(player.ascribed, is_unclaimed))});
}

std::vector<float> GameState::add(const SeatedLine& line) {
  const std::vector<int> mentions = line.mentions();
  const int last_seat = std::max(line.seat, mentions.empty() ? 0 : std::ranges::max(mentions));
  players_.resize(std::max<size_t>(players_.size(), last_seat + 1));
  Player& player = players_[line.seat];
  const bool goes_on = line.seat == exchange_.speaker;
  if (goes_on) exchange_.question.reset();
  if (!goes_on && lines_ > 0) exchange_.other = exchange_.speaker;
  exchange_.speaker = line.seat;

  const auto sentences = split_sentences(line, *schema_);
  const std::vector<Claim> claims = find_claims(sentences, exchange_, *schema_);
  const auto is_own = [&](const Claim& claim) { return claim.about == line.seat; };
  const bool repeats =
      std::ranges::any_of(claims, [&](const Claim& claim) { return is_own(claim) && has(player.roles, claim.role); });
  const bool changes = !repeats && !player.roles.empty() && std::ranges::any_of(claims, is_own);
  record(line.seat, claims);

  std::vector<float> features = {flag(repeats),
                                 flag(changes),
                                 flag(goes_on),
                                 flag(has(last_mentions_, line.seat)),
                                 log_count(lines_) - 1.3F,
                                 log_count(player.lines) - 0.8F};
  describe_story(line.seat, features);
  const std::vector<int> named = roles_named(sentences);
  for (int role = 0; std::cmp_less(role, schema_->roles.size()); ++role) {
    const bool mine = has(player.roles, role);
    features.insert(features.end(),
                    {flag(std::ranges::count(claims, Claim{line.seat, role}) > 0), flag(has(named, role)), flag(mine),
                     flag(mine && player.roles.back() == role), flag(claimants_[role].size() > (mine ? 1 : 0))});
  }

  ++lines_;
  ++player.lines;
  last_mentions_ = mentions;
  exchange_.question =
      !sentences.empty() && sentences.back().is_question ? std::optional(sentences.back()) : std::nullopt;
  return features;
}

}  // namespace miva
