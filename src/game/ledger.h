#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "game/claims.h"

namespace miva {

inline bool has(const std::vector<int>& items, int item) { return std::ranges::count(items, item) > 0; }

// What one player has said of their night, and what others have said of them.
struct Story {
  std::vector<int> roles;     // each once, the latest last
  bool retracted = false;     // the latest, with nothing in its place yet
  int first_claim = 0;        // the line
  std::string claimed_at;     // the timestamp at which the latest was first claimed
  std::optional<int> target;  // whose card they looked at or took, or the first of two that they swapped
  std::optional<int> second_target;
  std::optional<int> seen;    // the card that they say they found there
  std::vector<int> ascribed;  // roles, by others
  std::vector<int> confirmed_by;
  int lines = 0;
  int questions = 0;    // lines with one
  int accusations = 0;  // lines that give someone else a role

  std::optional<int> role() const { return roles.empty() || retracted ? std::nullopt : std::optional(roles.back()); }
};

// One line's entry.
struct Entry {
  int seat = 0;
  std::vector<Claim> claims;
  std::vector<Sentence> sentences;
  std::vector<int> roles_named;
  bool repeats = false;    // a role that the speaker had claimed before
  bool changes = false;    // to one that they had not
  bool goes_on = false;    // from the speaker's own line
  bool was_named = false;  // in the line before
};

// The running record of who has claimed what about whom.
class Ledger {
 public:
  explicit Ledger(const Schema& schema) : schema_(&schema), claimants_(schema.roles.size()) {}

  const Entry& add(const SeatedLine& line, const std::string& timestamp = "");

  const Schema& schema() const { return *schema_; }
  const Entry& latest() const { return latest_; }
  const std::vector<Story>& stories() const { return stories_; }                  // by seat
  const std::vector<int>& claimants(int role) const { return claimants_[role]; }  // all who ever claimed it, in order
  int lines() const { return lines_; }

 private:
  void record_role(int role, const std::string& timestamp);
  void record_detail(const Claim& claim);

  const Schema* schema_;
  std::vector<Story> stories_;
  std::vector<std::vector<int>> claimants_;
  int lines_ = 0;
  Entry latest_;
  Exchange exchange_;
  std::vector<int> last_mentions_;
};

}  // namespace miva
