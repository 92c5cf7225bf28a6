#include "support/tiny.h"

#include <ATen/Context.h>

#include <cmath>

#include "support/support.h"
#include "train/new_model.h"

namespace miva {

Config tiny_config(const std::vector<std::string>& settings) {
  return read_config(source_file("tests/fixtures/tiny.json"), settings);
}

Predictor random_predictor(const std::vector<std::string>& settings) {
  const Config config = tiny_config(settings);
  const auto model = new_model(config, werewolf_schema(), simulate_games(config.data.simulation)).model;
  at::manual_seed(1);
  for (const auto& [name, value] : model->parameters.named()) value.add_(value.clone().normal_(0, 0.05));
  return Predictor(model);
}

double largest_difference(const std::vector<Verdict>& a, const std::vector<Verdict>& b) {
  double largest = 0;
  for (size_t line = 0; line < std::min(a.size(), b.size()); ++line) {
    for (const auto part : {&Verdict::veracity, &Verdict::strategies}) {
      for (size_t i = 0; i < (a[line].*part).size(); ++i) {
        const double difference = std::abs((a[line].*part)[i] - (b[line].*part)[i]);
        largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
      }
    }
  }
  return largest;
}

}  // namespace miva
