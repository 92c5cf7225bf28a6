#include "train/dev_score.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "eval/thresholds.h"

namespace miva {

std::optional<DevScore> score_dev(const Predictor& predictor, const std::vector<Game>& dev, Ranks& ranks) {
  const Schema& schema = predictor.spec().schema;
  std::string mine;
  for (size_t game = ranks.rank(); game < dev.size(); game += ranks.count()) {
    for (const Verdict& verdict : predictor.predict(dev[game])) {
      for (const auto& values : {verdict.veracity, verdict.strategies})
        mine.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
    }
  }
  const std::vector<std::string> gathered = ranks.gather(mine);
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
  const Thresholds thresholds = tune_thresholds(dev, verdicts, schema);
  return DevScore{thresholds, Scorer(make_answers(dev, verdicts, {}), schema).score(),
                  Scorer(make_answers(dev, verdicts, thresholds), schema).score()};
}

double strategy_f1(const Figures& figures) {
  return figures.contains("strategy.avg_f1") ? figures.at("strategy.avg_f1") : 0;
}

}  // namespace miva
