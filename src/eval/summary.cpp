#include "eval/summary.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace miva {
namespace {

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double deviation(const std::vector<double>& values) {
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

}  // namespace

Estimate estimate_of(const std::vector<double>& values) {
  return {mean(values), values.size() > 1 ? std::optional(deviation(values)) : std::nullopt};
}

void set_intervals(const std::map<std::string, Interval>& intervals, Summary& summary) {
  for (const auto& [name, interval] : intervals)
    summary.figures[name].interval = {std::max(0.0, interval.first),
                                      std::min(name.ends_with("auc") ? 1.0 : 100.0, interval.second)};
}

Summary summarize(const std::vector<Answers>& seeds, const Schema& schema) {
  const std::vector<Scorer> scorers = make_scorers(seeds, schema);
  const size_t classes = schema.classes.size();
  Summary summary{.confusion = std::vector(classes, std::vector<long>(classes)),
                  .unanswered = std::vector<long>(classes),
                  .seeds = seeds.size(),
                  .games = scorers.at(0).games()};
  summary.lines =
      std::ranges::count_if(seeds[0], [](const Answer& answer) { return answer.gold.veracity.has_value(); });
  for (const Scorer& scorer : scorers) {
    const auto confusion = scorer.confusion();
    for (size_t gold = 0; gold < classes; ++gold) {
      for (size_t said = 0; said < classes; ++said) summary.confusion[gold][said] += confusion[gold][said];
      summary.unanswered[gold] += confusion[gold].back();
    }
  }
  for (const auto& [name, values] : figures_of_seeds(scorers, std::vector(summary.games, 1)))
    summary.figures[name] = estimate_of(values);
  const auto score = [&](const std::vector<int>& copies) { return mean_score(scorers, copies); };
  set_intervals(jackknife(scorers.front(), score), summary);
  return summary;
}

Json figures_json(const Summary& summary) {
  Json json = Json::object();
  for (const auto& [name, estimate] : summary.figures) {
    const std::string group = name.substr(0, name.find('.'));
    const std::string key = name.substr(group.size() + 1);
    json[group][key] = estimate.mean;
    if (estimate.interval) json["intervals"][group][key] = *estimate.interval;
    if (estimate.deviation) json["seed_deviations"][group][key] = *estimate.deviation;
  }
  return json;
}

Json metrics_json(const Summary& summary, const Schema& schema, size_t errors) {
  Json json = {
      {"strategy", Json::object()},
      {"veracity", {{"lie_auc", nullptr}}},
      {"n_scored", summary.lines},
      {"n_errors", errors},
      {"n_games", summary.games},
      {"n_seeds", summary.seeds},
      {"confusion",
       {{"classes", schema.classes}, {"gold_by_predicted", summary.confusion}, {"unanswered", summary.unanswered}}},
      {"accuracy_by_strategy", Json::object()},
      {"intervals", Json::object()}};
  json.update(figures_json(summary), /*merge_objects=*/true);
  json.update(format_header({"miva-metrics", 2}));
  return json;
}

}  // namespace miva
