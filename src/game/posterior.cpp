#include "game/posterior.h"

#include <bit>
#include <numeric>
#include <utility>

namespace miva {
namespace {

struct Group {
  unsigned players;  // as bits
  double weight;
};

// Each set of players who might be the ones dealt `role`.
std::vector<Group> groups_for(size_t role, const DealPrior& prior, const Matrix& likelihoods) {
  std::vector<Group> groups;
  for (unsigned players = 0; players < 1U << likelihoods.size(); ++players) {
    const auto count = static_cast<size_t>(std::popcount(players));
    double weight = count < prior[role].size() ? prior[role][count] : 0;
    for (size_t player = 0; weight > 0 && player < likelihoods.size(); ++player) {
      if ((players >> player & 1U) != 0) weight *= likelihoods[player][role];
    }
    if (weight > 0) groups.push_back({players, weight});
  }
  return groups;
}

// Hands out the roles one after another, keeping only which players have a card so far: forward and then backward,
// as in a hidden Markov model. That takes 2^players steps a role, where listing the deals takes roles^players.
void add_marginals(const DealPrior& prior, const Matrix& likelihoods, Matrix& marginals) {
  const size_t roles = prior.size();
  const unsigned everyone = (1U << likelihoods.size()) - 1;
  std::vector<std::vector<Group>> groups;
  Matrix before(roles + 1, std::vector<double>(everyone + 1));
  before[0][0] = 1;
  for (size_t role = 0; role < roles; ++role) {
    groups.push_back(groups_for(role, prior, likelihoods));
    for (unsigned served = 0; served <= everyone; ++served) {
      for (const auto& [players, weight] : groups[role]) {
        if ((served & players) == 0) before[role + 1][served | players] += before[role][served] * weight;
      }
    }
  }
  std::vector<double> after(everyone + 1);
  after[everyone] = 1;
  for (size_t role = roles; role-- > 0;) {
    std::vector<double> earlier(everyone + 1);
    for (const auto& [players, weight] : groups[role]) {
      double total = 0;
      for (unsigned served = 0; served <= everyone; ++served) {
        if ((served & players) != 0) continue;
        earlier[served] += weight * after[served | players];
        total += before[role][served] * weight * after[served | players];
      }
      for (unsigned rest = players; rest != 0; rest &= rest - 1) marginals[std::countr_zero(rest)][role] += total;
    }
    after = std::move(earlier);
  }
}

}  // namespace

DealPrior prior_of_deck(const std::vector<int>& copies) {
  DealPrior prior;
  for (const int count : copies) {
    prior.push_back({1});
    for (int left = count; left > 0; --left) prior.back().push_back(prior.back().back() * left);
  }
  return prior;
}

double deals_weight(const DealPrior& prior, int players, size_t role, size_t count) {
  std::vector<double> ways(players + 1);  // by cards dealt so far, leaving out the factor of players!
  ways[0] = 1;
  for (size_t next = 0; next < prior.size(); ++next) {
    std::vector<double> more(ways.size());
    double orders = 1;
    for (size_t dealt = 0; dealt < prior[next].size(); orders *= static_cast<double>(++dealt)) {
      for (size_t sum = dealt; sum < ways.size() && (next != role || dealt == count); ++sum) {
        more[sum] += ways[sum - dealt] * prior[next][dealt] / orders;
      }
    }
    ways = std::move(more);
  }
  return ways.back();
}

Matrix dealt_posterior(const DealPrior& prior, const Evidence& evidence, double misreport) {
  const auto roles = static_cast<int>(prior.size());
  Matrix posterior(evidence.likelihoods.size(), std::vector<double>(roles));
  // A report ties two players together. Once we say which reporters have their role, each player stands alone again.
  for (unsigned genuine = 0; genuine < 1U << evidence.reports.size(); ++genuine) {
    Matrix likelihoods = evidence.likelihoods;
    for (size_t i = 0; i < evidence.reports.size(); ++i) {
      const Report& report = evidence.reports[i];
      const bool has_role = (genuine >> i & 1U) != 0;
      for (int role = 0; role < roles; ++role) {
        if ((role == report.role) != has_role) likelihoods[report.player][role] = 0;
        if (has_role)
          likelihoods[report.target][role] *= misreport + (role == report.card ? (1 - misreport) * roles : 0);
      }
    }
    add_marginals(prior, likelihoods, posterior);
  }
  for (auto& row : posterior) {
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& value : row) value = total > 0 ? value / total : 1.0 / roles;
  }
  return posterior;
}

}  // namespace miva
