#pragma once

#include <vector>

namespace miva {

using Matrix = std::vector<std::vector<double>>;

// A deal's prior weight is the product, over the roles, of `weights[role][how many players were dealt it]`.
using DealPrior = Matrix;

// The prior when the deck is known: every shuffle is as likely as another. `copies` is by role.
DealPrior prior_of_deck(const std::vector<int>& copies);

// The weight of all deals to this many players in which exactly `count` of them get `role`.
double deals_weight(const DealPrior& prior, int players, size_t role, size_t count);

// "As the `role`, I found `card` in front of `target`." The Seer and Robber wake before any other swap, so that is
// the card that `target` was dealt.
struct Report {
  int player = 0;
  int role = 0;
  int target = 0;
  int card = 0;

  bool operator==(const Report&) const = default;
};

struct Evidence {
  Matrix likelihoods;           // [player][role]: of all else that the player has said, had they been dealt that role
  std::vector<Report> reports;  // at most one from each player

  bool operator==(const Evidence&) const = default;
};

// P(dealt role | evidence) as [player][role], summed exactly over all deals and over the night targets. Someone who
// has the role picks a target at random and reports it truly, except with probability `misreport`; then, like anyone
// who does not have the role, they name a target and a card at random. Refuses a table at which that sum would take too
// long, which needs more than 14 players and a far larger deck than One Night has.
Matrix dealt_posterior(const DealPrior& prior, const Evidence& evidence, double misreport);

}  // namespace miva
