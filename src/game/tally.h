#pragma once

#include <array>
#include <map>
#include <valarray>
#include <vector>

#include "data/claim.h"
#include "data/schema.h"

namespace miva {

using ByRole = std::valarray<double>;

// What one player has claimed. Each number is the probability that they have, so a tagger's doubt is kept.
struct Account {
  explicit Account(size_t roles) : standing(roles), ever(roles), late(roles), holds(roles), centre(roles) {}

  ByRole standing;  // the role that they stand by now
  ByRole ever;
  ByRole late;  // claimed when others stood by all its cards already
  ByRole holds;
  ByRole centre;              // seen there
  std::map<int, ByRole> saw;  // these five are by the other player's seat
  std::map<int, ByRole> named;
  std::map<int, double> moved;
  std::map<int, double> backs;
  std::map<int, double> doubts;
  std::array<double, kClaimKinds> kinds{};
  double changed = 0;   // their role
  double lateness = 0;  // of their first role, as `log_count` of the line less what is usual
  int lines = 0;
};

// One line's claims, and its speaker's account just after it.
struct TalliedLine {
  int seat = 0;
  Claims claims;
  std::array<double, kClaimKinds> kinds{};
  ByRole claimed;  // as the speaker's own role
  double repeats = 0;
  double changes = 0;
  ByRole standing;
  ByRole ever;
  double retracted = 0;
};

// The ledger's claims as running sums, from which the state is worked out.
class Tally {
 public:
  explicit Tally(const Schema& schema);

  void add(int seat, const Claims& claims);

  const Schema& schema() const { return *schema_; }
  const TalliedLine& latest() const { return latest_; }
  const std::vector<Account>& accounts() const { return accounts_; }  // by seat
  const Account& account(int seat) const;                             // an empty one for a seat that has none
  const ByRole& copies() const { return copies_; }
  int lines() const { return lines_; }

 private:
  void record(const Claim& claim, Account& account);
  void record_role(Account& account);

  const Schema* schema_;
  ByRole copies_;
  Account empty_;
  std::vector<Account> accounts_;
  TalliedLine latest_;
  int lines_ = 0;
};

double log_count(double count);  // twenty comes to about 1

// These work on each role by itself.
ByRole within_one(const ByRole& values);  // clamped to [0, 1]
ByRole larger(const ByRole& a, const ByRole& b);

double total(const ByRole& values);  // 0 for a game without roles

}  // namespace miva
