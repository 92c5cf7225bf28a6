#include "eval/saved_predictions.h"

#include <fmt/format.h>

#include "base/text.h"
#include "data/corpus.h"

namespace miva {
namespace {

std::string numbered_csv(const EvalSet& eval_set, const std::vector<Prediction>& predictions, Track track) {
  std::vector<size_t> ids;
  for (const Game& game : eval_set.games) {
    for (size_t id = 1; id <= game.labels.size(); ++id) ids.push_back(id);
  }
  Grid grid = predictions_grid(eval_set.games, predictions, eval_set.schema, track);
  grid.front().emplace_back("line_id");
  for (size_t row = 1; const size_t line : row_order(eval_set.games)) grid[row++].push_back(std::to_string(ids[line]));
  return csv_text(grid);
}

}  // namespace

std::map<std::string, std::string> predictions_files(const std::vector<EvalSet>& eval_sets) {
  std::map<std::string, std::string> files;
  for (const EvalSet& eval_set : eval_sets) {
    for (const Submission& submission : eval_set.submissions) {
      const std::string stem = file_stem(snake_case(submission.name) + "-" + snake_case(eval_set.name));
      for (int number = 1; const std::vector<Prediction>& seed : submission.seeds) {
        const auto name = [&] {
          return number == 1 && submission.seeds.size() == 1 ? stem + ".csv" : fmt::format("{}-{}.csv", stem, number);
        };
        while (files.contains(name())) ++number;
        files[name()] = numbered_csv(eval_set, seed, submission.track.value_or(Track::kPublic));
      }
    }
  }
  return files;
}

}  // namespace miva
