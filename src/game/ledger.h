#pragma once

#include <optional>
#include <string>
#include <vector>

#include "game/claims.h"
#include "game/tally.h"

namespace miva {

// What one player has said of their night, and what others have said of them.
struct Story {
  std::vector<int> roles;  // each once, the latest last
  bool retracted = false;  // the latest, with nothing in its place yet
  int first_claim = 0;     // the line
  int since = 0;           // the line, from 1, on which they took up the latest

  std::optional<int> target;  // whose card they looked at or took, or the first of two that they swapped
  std::optional<int> second_target;
  std::optional<int> seen;    // the card that they say they found there
  std::vector<int> centre;    // cards that they say they saw there
  std::optional<int> holds;   // the card that they say they have now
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
  Claims likely;  // as their source gave them
  Claims claims;  // those of them that are not hedged, and the roles that they imply
  std::vector<int> roles_named;
  bool repeats = false;    // a role that the speaker had claimed before
  bool changes = false;    // to one that they had not
  bool goes_on = false;    // from the speaker's own line
  bool was_named = false;  // in the line before
};

// Those that the speaker says they were dealt: outright, or by telling of a robbery or a swap.
std::vector<int> own_roles(const Claims& claims, const Schema& schema);

// A claim that is on record, with the first line that made it.
struct Statement {
  int seat = 0;
  Claim claim;
  int line = 0;  // from 1
  std::string timestamp;
};

// The running record of who has claimed what about whom. The stories take each likely claim as made, and the tally
// keeps the doubt.
class Ledger {
 public:
  explicit Ledger(const Schema& schema, bool with_thorough_rules = false)
      : schema_(&schema),
        tally_(schema),
        claimants_(schema.roles.size()),
        exchange_{.is_thorough = with_thorough_rules} {}

  // Without `claims` from a tagger or a file, the rules find them.
  const Entry& add(const SeatedLine& line, std::vector<Sentence> sentences, const std::string& timestamp,
                   const std::optional<Claims>& claims);
  const Entry& add(const SeatedLine& line, const std::optional<Claims>& claims = {}) {
    return add(line, split_sentences(line, *schema_), "", claims);
  }

  const Schema& schema() const { return *schema_; }
  const Entry& latest() const { return latest_; }
  const std::vector<Story>& stories() const { return stories_; }                  // by seat
  const std::vector<int>& claimants(int role) const { return claimants_[role]; }  // all who ever claimed it, in order
  const Tally& tally() const { return tally_; }
  const std::vector<Statement>& statements() const { return statements_; }
  int lines() const { return lines_; }

 private:
  void record_role(int role);
  void record_detail(const Claim& claim);
  void record_statements(const std::string& timestamp);

  const Schema* schema_;
  Tally tally_;
  std::vector<Statement> statements_;
  std::vector<Story> stories_;
  std::vector<std::vector<int>> claimants_;
  int lines_ = 0;
  Entry latest_;
  Exchange exchange_;
  std::vector<int> last_mentions_;
};

}  // namespace miva
