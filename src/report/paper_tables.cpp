#include "report/paper_tables.h"

#include <algorithm>

#include "data/stats.h"
#include "report/published.h"
#include "report/tables.h"

namespace miva {
namespace {

bool sees_pictures(const System& system) {
  return std::ranges::any_of(std::array{"frame", "face", "body", "voice"},
                             [&](const char* word) { return system.sees.find(word) != std::string::npos; });
}

bool lacks_history(const System& system) { return system.sees.starts_with("the line"); }

// The public systems that differ in this way, with those that see the text so far and no picture to set them against.
// None if no system differs, since Table 3 has the rest.
std::vector<System> ablation(const std::vector<System>& ours, const std::function<bool(const System&)>& differs) {
  std::vector<System> rows;
  std::ranges::copy_if(ours, std::back_inserter(rows), [&](const System& system) {
    return system.track == Track::kPublic &&
           (differs(system) || (system.sees.starts_with("text") && !sees_pictures(system)));
  });
  return std::ranges::any_of(rows, differs) ? rows : std::vector<System>();
}

Grid counts_table(const EvalSet& eval_set, const std::string& published_mark) {
  Grid grid = strategy_table(eval_set.games, eval_set.schema);
  const size_t ours = grid.size();
  std::ranges::move(published_counts(eval_set.corpus), std::back_inserter(grid));
  if (grid.size() == ours) return grid;
  for (size_t row = 1; row < grid.size(); ++row)
    grid[row].insert(grid[row].begin(), row < ours ? "these games" : published_mark);
  grid[0].insert(grid[0].begin(), "Source");
  return grid;
}

}  // namespace

std::vector<TitledTable> paper_tables(const EvalSet& eval_set, const std::vector<System>& ours) {
  const std::string mark = has_the_papers_lines(eval_set) ? "published" : "published, indicative";
  std::vector<TitledTable> tables = {
      {"table-1", "Table 1. Veracity by strategy", counts_table(eval_set, mark), eval_set.corpus.empty() ? 1U : 2U}};
  const auto add = [&](const char* name, const char* title, bool of_strategies, std::vector<System> systems,
                       const std::vector<System>& below) {
    for (System& system : systems) system.sees = mark;
    systems.insert(systems.end(), below.begin(), below.end());
    const Grid grid = of_strategies ? strategies_table(systems, eval_set.schema, /*with_track=*/true)
                                    : veracity_table(systems, /*with_track=*/true);
    if (grid.size() > 1) tables.push_back(ranked({name, title, grid, kSystemColumns + 1}));
  };
  add("table-2", "Table 2. Strategies, F1", true, published_systems(eval_set.corpus), ours);
  add("table-3", "Table 3. Veracity", false, published_systems(eval_set.corpus), ours);
  const auto by_picture = published_by_picture(eval_set.corpus);
  add("table-4", "Table 4. Veracity with and without pictures", false, by_picture, ablation(ours, sees_pictures));
  const auto by_time = published_by_time(eval_set.corpus);
  const auto timed =
      ablation(ours, [](const System& system) { return lacks_history(system) || sees_pictures(system); });
  add("table-5-strategies", "Table 5. History and frames: strategies, F1", true, by_time, timed);
  add("table-5-veracity", "Table 5. History and frames: veracity", false, by_time, timed);
  return tables;
}

}  // namespace miva
