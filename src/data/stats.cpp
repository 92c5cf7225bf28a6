#include "data/stats.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "data/labels.h"

namespace miva {
namespace {

// In integers, so that a half rounds up as it does in the paper: 30 of 96 is 31.3%.
std::string percent(size_t part, size_t whole) {
  if (whole == 0) return "-";
  const size_t tenths = ((2000 * part) + whole) / (2 * whole);
  return fmt::format("{}.{}%", tenths / 10, tenths % 10);
}

// Positions in the schema, in the paper's order where it has one. The position after the last is "No Strategy".
std::vector<size_t> row_order(const Schema& schema) {
  const std::vector<std::string> paper = {"Identity Declaration", "Evidence", "Accusation", "Interrogation", "Defense"};
  std::vector<size_t> order(schema.strategies.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return std::ranges::find(paper, schema.strategies[i]); });
  order.push_back(order.size());
  return order;
}

bool uses(const Strategies& used, size_t strategy) {
  return strategy < used.size() ? used[strategy] : std::ranges::none_of(used, std::identity());
}

}  // namespace

Grid strategy_table(const std::vector<Game>& games, const Schema& schema) {
  Grid grid = {{"Strategy", "Utterances", "Proportion"}};
  grid[0].insert(grid[0].end(), schema.classes.begin(), schema.classes.end());
  for (const size_t strategy : row_order(schema)) {
    const bool none = strategy == schema.strategies.size();
    size_t lines = 0;
    std::vector<size_t> by_class(schema.classes.size());
    for (const Game& game : games) {
      for (const Label& label : game.labels) {
        const auto& veracity = label.veracity;
        const auto& used = label.strategies;
        if (used ? !uses(*used, strategy) : !schema.strategies.empty()) continue;
        ++lines;
        if (veracity) ++by_class[*veracity];
      }
    }
    grid.push_back(
        {none ? kNoStrategy : schema.strategies[strategy], std::to_string(lines), percent(lines, count_lines(games))});
    const size_t labelled = std::reduce(by_class.begin(), by_class.end());
    for (const size_t count : by_class) grid.back().push_back(percent(count, labelled));
  }
  return grid;
}

}  // namespace miva
