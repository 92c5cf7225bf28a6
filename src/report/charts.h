#pragma once

#include <string>
#include <vector>

#include "eval/eval_set.h"

namespace miva {

// One run's epochs. Runs of one name share a colour.
struct Curve {
  std::string name;
  std::vector<double> losses;
  std::vector<double> scores;  // macro-F1 on dev
};

// Each gives SVG, or an empty text if there is nothing to draw.

// The paper's Figure 4: veracity accuracy on the lines of each gold strategy.
std::string radar_chart(const std::vector<System>& systems, const Schema& schema);
std::string confusion_chart(const System& system, const Schema& schema);
std::string calibration_chart(const EvalSet& eval_set, int of_class);
std::string training_chart(const std::vector<Curve>& curves, std::vector<double> Curve::* values,
                           const std::string& title);

struct SweepPoint {
  std::string label;  // the setting's value; if all are numbers, they are joined by a line
  double mean = 0;
  double low = 0;  // the ends of its bar
  double high = 0;
};
struct SweepSeries {
  std::string name;
  std::vector<SweepPoint> points;
};
std::string sweep_chart(const std::vector<SweepSeries>& series, const std::string& across, const std::string& title);

}  // namespace miva
