#include "eval/summary.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"

namespace miva {
namespace {

constexpr uint64_t kResamples = 2000;

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double deviation(const std::vector<double>& values) {
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

Samples score_seeds(const std::vector<Scorer>& scorers, const std::vector<int>& copies) {
  Samples samples;
  for (const Scorer& scorer : scorers) {
    for (const auto& [name, value] : scorer.score(copies)) samples[name].push_back(value);
  }
  return samples;
}

std::vector<Scorer> make_scorers(const std::vector<Answers>& seeds, const Schema& schema) {
  std::vector<Scorer> scorers;
  scorers.reserve(seeds.size());
  for (const Answers& answers : seeds) scorers.emplace_back(answers, schema);
  return scorers;
}

}  // namespace

// Lines of one game are far from independent, so it is games that are drawn.
Samples bootstrap(const std::vector<Answers>& seeds, const Schema& schema) {
  const std::vector<Scorer> scorers = make_scorers(seeds, schema);
  const size_t games = scorers.front().games();
  Samples means;
  for (uint64_t resample = 0; games > 1 && resample < kResamples; ++resample) {
    Random random{resample};
    std::vector<int> copies(games);
    for (size_t i = 0; i < games; ++i) ++copies[random.below(games)];
    for (const auto& [name, values] : score_seeds(scorers, copies)) {
      means[name].resize(kResamples, NAN);
      means[name][resample] = mean(values);
    }
  }
  return means;
}

std::optional<std::pair<double, double>> middle_95(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  const size_t tail = values.size() / 40;
  return std::pair{values[tail], values[values.size() - 1 - tail]};
}

Estimate estimate_of(const std::vector<double>& values) {
  return {mean(values), values.size() > 1 ? std::optional(deviation(values)) : std::nullopt};
}

Summary summarize(const std::vector<Answers>& seeds, const Schema& schema) {
  const std::vector<Scorer> scorers = make_scorers(seeds, schema);
  const size_t classes = schema.classes.size();
  Summary summary{.confusion = std::vector(classes, std::vector<long>(classes)),
                  .seeds = seeds.size(),
                  .games = scorers.at(0).games()};
  summary.lines =
      std::ranges::count_if(seeds[0], [](const Answer& answer) { return answer.gold.veracity.has_value(); });
  for (const Scorer& scorer : scorers) {
    const auto confusion = scorer.confusion();
    for (size_t i = 0; i < classes * classes; ++i)
      summary.confusion[i / classes][i % classes] += confusion[i / classes][i % classes];
  }

  const Samples resampled = bootstrap(seeds, schema);
  for (const auto& [name, values] : score_seeds(scorers, std::vector<int>(summary.games, 1))) {
    Estimate& estimate = summary.figures[name] = estimate_of(values);
    if (resampled.contains(name)) estimate.interval = middle_95(resampled.at(name));
  }
  return summary;
}

Json metrics_json(const Summary& summary, const Schema& schema, size_t errors) {
  Json json = {{"strategy", Json::object()},
               {"veracity", {{"lie_auc", nullptr}}},
               {"n_scored", summary.lines},
               {"n_errors", errors},
               {"n_games", summary.games},
               {"n_seeds", summary.seeds},
               {"confusion", {{"classes", schema.classes}, {"gold_by_predicted", summary.confusion}}},
               {"accuracy_by_strategy", Json::object()},
               {"intervals", Json::object()}};
  for (const auto& [name, estimate] : summary.figures) {
    const std::string group = name.substr(0, name.find('.'));
    const std::string key = name.substr(group.size() + 1);
    json[group][key] = estimate.mean;
    if (estimate.interval) json["intervals"][group][key] = *estimate.interval;
    if (estimate.deviation) json["seed_deviations"][group][key] = *estimate.deviation;
  }
  json.update(format_header({"miva-metrics", 1}));
  return json;
}

}  // namespace miva
