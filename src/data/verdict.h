#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "data/game.h"
#include "data/schema.h"

namespace miva {

// The probability of each role that a player may have been dealt.
struct Belief {
  std::string player;
  std::vector<double> dealt;
};

// A model's probabilities for one line, in the order of its schema.
struct Verdict {
  std::vector<double> veracity;
  std::vector<double> strategies;
  std::string claims;           // what the line asserts, in words
  std::string evidence;         // for and against its being a lie, likewise
  std::vector<int> own_roles;   // that the speaker claims in it
  std::vector<Belief> beliefs;  // about everyone, if this line has moved them
};

// A model's probability of each team for one player.
struct PlayerVerdict {
  std::string player;
  std::vector<double> teams;
};

using PlayersByQuarter = std::vector<std::vector<PlayerVerdict>>;  // see `kQuarters`

struct GameVerdicts {
  std::vector<Verdict> lines;
  PlayersByQuarter players;  // each is empty from a model that does not judge players
};

struct Scaling {
  double slope = 1;
  double shift = 0;

  double probability(double log_odds) const { return 1 / (1 + std::exp(-((slope * log_odds) + shift))); }
};

struct Calibration {
  Scaling claim;
  Scaling lie;
};

// What is chosen on dev, to turn the network's answers into labels and probabilities. Empty lists mean plain argmax,
// and 0.5 for each strategy.
struct Thresholds {
  std::vector<double> class_offsets;  // added to the log-probabilities
  std::vector<double> strategies;
  Calibration calibration;
};

int decide_veracity(const Verdict& verdict, const std::vector<double>& class_offsets);
Label decide(const Verdict& verdict, const Thresholds& thresholds);

// The reasons for that decision, as `pred_reasoning` has them.
std::string reasoning_of(const Verdict& verdict, const Thresholds& thresholds, const Schema& schema);

// The classes' probabilities, scaled as on dev.
std::vector<double> calibrated(const Verdict& verdict, const Calibration& calibration);

double log_odds(double of, double against);

// P(lie | the line is a truth or a lie)
double lie_score(double p_truth, double p_lie);

}  // namespace miva
