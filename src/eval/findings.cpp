#include "eval/findings.h"

#include <algorithm>

#include "base/text.h"
#include "data/seating.h"
#include "game/ledger.h"

namespace miva {
namespace {

// The votes for each player. Most records count the players from 0 and some from 1; nobody may vote for themselves.
std::optional<std::vector<double>> count_votes(const Game& game) {
  const auto& votes = game.secrets.votes;
  const auto players = static_cast<int>(game.table.roster.players.size());
  if (std::ssize(votes) != players || std::ranges::all_of(votes, std::logical_not())) return std::nullopt;
  for (const int first : {0, 1}) {
    std::vector<double> counts(players);
    bool fits = true;
    for (int voter = 0; voter < players && fits; ++voter) {
      const auto& vote = votes[voter];
      if (!vote) continue;
      const int target = *vote - first;
      fits = target >= 0 && target < players && target != voter;
      if (fits) ++counts[target];
    }
    if (fits) return counts;
  }
  return std::nullopt;
}

struct Suspect {
  double score = 0;
  bool is_on_team = false;
  size_t game = 0;
};

// Ties count half. `suspects` rise by score.
std::optional<double> suspects_auc(const std::vector<Suspect>& suspects, const std::vector<int>& copies) {
  double pairs = 0;
  double on_team = 0;
  double others = 0;
  for (size_t begin = 0, end = 0; begin < suspects.size(); begin = end) {
    double tied_on_team = 0;
    double tied_others = 0;
    for (; end < suspects.size() && (end == begin || suspects[end].score == suspects[begin].score); ++end)
      (suspects[end].is_on_team ? tied_on_team : tied_others) += copies[suspects[end].game];
    pairs += tied_on_team * (others + (tied_others / 2));
    on_team += tied_on_team;
    others += tied_others;
  }
  return on_team * others > 0 ? std::optional(pairs / (on_team * others)) : std::nullopt;
}

// One seed's findings, made ready to be scored on any resampling of the games.
class FindingsScorer {
 public:
  FindingsScorer(const Findings& findings, const std::vector<Game>& games, const Schema& schema)
      : schema_(&schema), games_(games.size()), suspects_(schema.teams.size()), tops_(schema.teams.size()) {
    for (size_t game = 0; game < games.size(); ++game) {
      if (!findings.contains(games[game].id)) continue;
      games_[game] = findings.at(games[game].id);
      for (size_t team = 1; team < schema.teams.size(); ++team) add_suspects(games[game], game, team);
    }
    for (auto& suspects : suspects_) std::ranges::sort(suspects, {}, &Suspect::score);
  }

  Figures score(const std::vector<int>& copies) const {
    Figures figures;
    GameFindings all;
    for (size_t game = 0; game < games_.size(); ++game) {
      all.roles_right += copies[game] * games_[game].roles_right;
      all.roles_found += copies[game] * games_[game].roles_found;
      all.roles_labelled += copies[game] * games_[game].roles_labelled;
    }
    if (all.roles_labelled > 0)
      figures["claims.own_role_f1"] = f1_percent(all.roles_right, all.roles_labelled, all.roles_found);
    for (size_t team = 1; team < suspects_.size(); ++team) {
      const auto auc = suspects_auc(suspects_[team], copies);
      if (!auc) continue;
      double right = 0;
      double games = 0;
      for (const auto& [game, share] : tops_[team]) {
        right += copies[game] * share;
        games += copies[game];
      }
      const std::string name = "players." + snake_case(schema_->teams[team]);
      figures[name + "_auc"] = *auc;
      figures[name + "_top"] = 100 * right / games;
    }
    return figures;
  }

 private:
  void add_suspects(const Game& game, size_t number, size_t team) {
    std::vector<Suspect> own;
    for (const auto& [player, teams] : games_[number].players) {
      if (const auto dealt = dealt_team(game, player, *schema_))
        own.push_back({teams[team], std::cmp_equal(*dealt, team), number});
    }
    suspects_[team].insert(suspects_[team].end(), own.begin(), own.end());
    if (std::ranges::none_of(own, &Suspect::is_on_team)) return;
    const double highest = std::ranges::max(own, {}, &Suspect::score).score;
    std::erase_if(own, [&](const Suspect& suspect) { return suspect.score < highest; });
    tops_[team][number] =
        static_cast<double>(std::ranges::count_if(own, &Suspect::is_on_team)) / static_cast<double>(own.size());
  }

  const Schema* schema_;
  std::vector<GameFindings> games_;
  std::vector<std::vector<Suspect>> suspects_;  // by team
  std::vector<std::map<size_t, double>>
      tops_;  // by team and game: the share of its likeliest players who are on the team
};

}  // namespace

GameFindings findings_of(const Game& game, const GameVerdicts& verdicts, const Schema& schema) {
  GameFindings findings{.players = verdicts.players};
  for (size_t line = 0; line < game.labels.size(); ++line) {
    const auto& written = game.labels[line].claims;
    if (!written) continue;
    Claims claims;
    std::ranges::transform(*written, std::back_inserter(claims), &WrittenClaim::claim);
    const std::vector<int> labelled = own_roles(claims, schema);
    findings.roles_labelled += static_cast<double>(labelled.size());
    for (const int role : verdicts.lines[line].own_roles) {
      ++findings.roles_found;
      if (has(labelled, role)) ++findings.roles_right;
    }
  }
  return findings;
}

Findings findings_of_votes(const std::vector<Game>& games, const Schema& schema) {
  Findings findings;
  for (const Game& game : games) {
    const auto counts = count_votes(game);
    if (!counts) continue;
    for (size_t player = 0; player < counts->size(); ++player) {
      const double share = (*counts)[player] / static_cast<double>(counts->size());
      findings[game.id].players.push_back({game.table.roster.players[player], std::vector(schema.teams.size(), share)});
    }
  }
  return findings;
}

Findings findings_of_chance(const std::vector<Game>& games, const Schema& schema) {
  Findings findings;
  for (const Game& game : games) {
    for (const std::string& player : game.table.roster.players)
      findings[game.id].players.push_back({player, std::vector<double>(schema.teams.size())});
  }
  return findings;
}

Summary summarize_findings(const std::vector<Findings>& seeds, const std::vector<Game>& games, const Schema& schema) {
  std::vector<FindingsScorer> scorers;
  scorers.reserve(seeds.size());
  for (const Findings& findings : seeds) scorers.emplace_back(findings, games, schema);
  const auto samples_of = [&](const std::vector<int>& copies) {
    std::map<std::string, std::vector<double>> samples;
    for (const FindingsScorer& scorer : scorers) {
      for (const auto& [name, value] : scorer.score(copies)) samples[name].push_back(value);
    }
    return samples;
  };
  Summary summary{.seeds = seeds.size(), .games = seeds.at(0).size()};
  for (const auto& [name, values] : samples_of(std::vector(games.size(), 1)))
    summary.figures[name] = estimate_of(values);
  const auto means = [&](const std::vector<int>& copies) {
    Figures figures;
    for (const auto& [name, values] : samples_of(copies)) figures[name] = estimate_of(values).mean;
    return figures;
  };
  set_intervals(jackknife(Scorer(constant_answers(games, kTruth), schema), means), summary);
  return summary;
}

}  // namespace miva
