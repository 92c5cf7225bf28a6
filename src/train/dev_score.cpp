#include "train/dev_score.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "eval/findings.h"
#include "eval/thresholds.h"
#include "models/side_by_side.h"

namespace miva {

namespace {

Thresholds choose_thresholds(Labels gold, std::vector<Verdict> verdicts, const Schema& schema,
                             const Inheritance& inheritance, const HeldOutLines& held_out) {
  const bool has_strategies =
      std::ranges::any_of(gold, [](const Label& label) { return label.strategies.has_value(); });
  const bool has_both =
      std::ranges::count(gold, kLie, &Label::veracity) > 0 && std::ranges::count(gold, kTruth, &Label::veracity) > 0;
  if (schema.classes.size() <= kNeutral) {
    gold.insert(gold.end(), held_out.labels.begin(), held_out.labels.end());
    verdicts.insert(verdicts.end(), held_out.verdicts.begin(), held_out.verdicts.end());
  }
  Thresholds tuned = tune_thresholds(gold, verdicts, schema);
  if (!inheritance.thresholds) return tuned;
  Thresholds blended = blend(*inheritance.thresholds, std::move(tuned), has_both ? inheritance.pace : 0);
  if (!has_strategies && !inheritance.thresholds->strategies.empty())
    blended.strategies = inheritance.thresholds->strategies;
  return blended;
}

}  // namespace

std::optional<DevScore> score_dev(const Predictor& predictor, const std::vector<Game>& dev, Ranks& ranks,
                                  const Inheritance& inheritance, const HeldOutLines& held_out) {
  const Schema& schema = predictor.spec().schema;
  const size_t first = ranks.rank();
  const size_t stride = ranks.count();
  std::vector<std::string> mine((dev.size() + stride - 1 - first) / stride);
  for_each_game(predictor.model(), mine.size(), [&](size_t own) {
    for (const Verdict& verdict : predictor.predict(dev[first + (own * stride)])) {
      for (const auto& values : {verdict.veracity, verdict.strategies})
        mine[own].append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
    }
  });
  const std::vector<std::string> gathered = ranks.gather(fmt::format("{}", fmt::join(mine, "")));
  std::vector<std::string_view> unread(gathered.begin(), gathered.end());
  const auto take = [&](size_t game, size_t count) {
    std::vector<double> values(count);
    std::string_view& bytes = unread[game % unread.size()];
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values.data()), count * sizeof(double)));
    return values;
  };
  std::vector<Verdict> verdicts;
  for (size_t game = 0; game < dev.size(); ++game) {
    for (size_t line = 0; line < dev[game].table.lines.size(); ++line) {
      verdicts.push_back({take(game, schema.classes.size()), take(game, schema.strategies.size())});
      if (!std::isfinite(verdicts.back().veracity[kLie])) return std::nullopt;
    }
  }
  const Thresholds thresholds = choose_thresholds(labels_of(dev), verdicts, schema, inheritance, held_out);
  return DevScore{thresholds, Scorer(make_answers(dev, verdicts, {}), schema).score(),
                  Scorer(make_answers(dev, verdicts, thresholds), schema).score()};
}

Figures score_players(const Predictor& predictor, const std::vector<Game>& dev) {
  const Schema& schema = predictor.spec().schema;
  Findings findings;
  for (size_t game = 0; GameVerdicts& verdicts : predictor.judge(dev))
    findings[dev[game++].id].players = std::move(verdicts.players);
  Figures figures;
  for (const auto& [name, estimate] : summarize_findings({findings}, dev, schema).figures)
    figures[name] = estimate.mean;
  return figures;
}

double macro_f1(const Figures& figures) {
  return figures.contains("veracity.macro_f1") ? figures.at("veracity.macro_f1") : 0;
}

double strategy_f1(const Figures& figures) {
  return figures.contains("strategy.avg_f1") ? figures.at("strategy.avg_f1") : 0;
}

}  // namespace miva
