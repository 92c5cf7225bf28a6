#include "game/state.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "game/claims.h"

namespace miva {
namespace {

constexpr int kFeaturesOfEachRole = 5;
constexpr int kOtherFeatures = 10;

bool has(const std::vector<int>& items, int item) { return std::ranges::find(items, item) != items.end(); }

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

bool GameState::Player::claims(int role) const { return has(roles, role); }

int GameState::width(const Schema& schema) {
  return (kFeaturesOfEachRole * static_cast<int>(schema.roles.size())) + kOtherFeatures;
}

bool GameState::is_contested(int role, const Player& player) const {
  return claimants_[role] - (player.claims(role) ? 1 : 0) >= schema_->roles[role].copies;
}

void GameState::record(const std::vector<int>& roles, Player& player) {
  if (player.roles.empty() && !roles.empty()) ++players_with_claims_;
  // Backwards, because in "I robbed Ana and now I'm the Seer" the story is the Robber's.
  for (auto role = roles.rbegin(); role != roles.rend(); ++role) {
    if (std::erase(player.roles, *role) == 0) ++claimants_[*role];
    player.roles.push_back(*role);
  }
}

std::vector<float> GameState::add(const SeatedLine& line) {
  players_.resize(std::max<size_t>(players_.size(), line.seat + 1));
  Player& player = players_[line.seat];
  if (player.lines == 0) ++players_heard_;
  const auto sentences = split_sentences(line, *schema_);
  const std::vector<int> claimed = claimed_roles(sentences, *schema_);
  const std::vector<int> named = roles_named(sentences);

  std::vector<float> features;
  const auto flag = [&](bool value) { features.push_back(value ? 1 : 0); };
  for (int role = 0; std::cmp_less(role, schema_->roles.size()); ++role) {
    flag(has(claimed, role));
    flag(has(named, role));
    flag(player.claims(role));
    flag(!player.roles.empty() && player.roles.back() == role);
    flag(claimants_[role] > (player.claims(role) ? 1 : 0));
  }
  const auto contested = [&](int role) { return is_contested(role, player); };
  const bool repeats = std::ranges::any_of(claimed, [&](int role) { return player.claims(role); });
  flag(std::ranges::any_of(claimed, contested));
  flag(std::ranges::any_of(player.roles, contested));
  flag(repeats);
  flag(!repeats && !claimed.empty() && !player.roles.empty());
  flag(player.roles.size() > 1);
  flag(line.seat == last_speaker_);
  flag(has(last_mentions_, line.seat));
  features.push_back(static_cast<float>(players_with_claims_) / static_cast<float>(players_heard_));
  features.push_back(std::log1p(static_cast<float>(lines_++)) / 4);
  features.push_back(std::log1p(static_cast<float>(player.lines++)) / 3);

  record(claimed, player);
  last_speaker_ = line.seat;
  last_mentions_ = line.mentions();
  return features;
}

}  // namespace miva
