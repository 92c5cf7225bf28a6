#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "data/track.h"
#include "eval/intervals.h"
#include "eval/metrics.h"

namespace miva {

struct Estimate {
  double mean = 0;
  std::optional<double> deviation;   // over seeds, if there are several
  std::optional<Interval> interval;  // of the mean; see `jackknife`
};

Estimate estimate_of(const std::vector<double>& values);  // without an interval

// One system's results on one set of games.
struct Summary {
  std::map<std::string, Estimate> figures;   // named as in `Figures`
  std::vector<std::vector<long>> confusion;  // summed over seeds
  std::vector<long> unanswered;              // likewise, by gold class
  size_t seeds = 0;
  size_t games = 0;
  size_t lines = 0;  // with a gold label for veracity
};

// A row of a results table.
struct System {
  std::string name;
  std::string rule;  // how it decides: "argmax", "tuned", "zero-shot"
  std::string sees;
  Summary summary;
  std::optional<Track> track = Track::kPublic;  // nothing if a file does not say
};

void set_intervals(const std::map<std::string, Interval>& intervals, Summary& summary);  // cut to what a figure can be

// Each seed answers the same lines.
Summary summarize(const std::vector<Answers>& seeds, const Schema& schema);

Json figures_json(const Summary& summary);  // each under its group, with its interval and spread

// The benchmark's metrics JSON, with our additions.
Json metrics_json(const Summary& summary, const Schema& schema, size_t errors = 0);

}  // namespace miva
