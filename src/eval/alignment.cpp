#include "eval/alignment.h"

#include <algorithm>
#include <functional>
#include <map>
#include <span>

#include "base/progress.h"
#include "base/text.h"
#include "data/corpora/test_games.h"

namespace miva {
namespace {

struct RowMatch {
  std::vector<std::optional<size_t>> rows;  // for each line of the reference
  std::vector<size_t> extra_rows;
};

bool has_any(const Game& game, std::string Line::* part) {
  return !std::ranges::all_of(game.table.lines, &std::string::empty, part);
}

size_t count_strategies(const Game& game) {
  const auto labelled =
      std::ranges::find_if(game.labels, [](const Label& label) { return label.strategies.has_value(); });
  return labelled == game.labels.end() ? 0 : labelled->strategies.value_or(Strategies()).size();
}

std::optional<RowMatch> match_by_place(const Game& reference, const Game& game) {
  if (!has_same_gold(reference, game)) return std::nullopt;
  RowMatch match;
  for (size_t row = 0; row < game.labels.size(); ++row) match.rows.emplace_back(row);
  return match;
}

// Nothing if a line has another gold label, or if most rows are not in the reference.
std::optional<RowMatch> match_by_key(const Game& reference, const Game& game,
                                     const std::function<std::string(const Line&)>& key_of) {
  const std::vector<Line>& lines = reference.table.lines;
  std::map<std::string, std::vector<size_t>> open;
  for (size_t at = 0; at < lines.size(); ++at) open[key_of(lines[at])].push_back(at);
  RowMatch match{.rows = std::vector<std::optional<size_t>>(lines.size())};
  // "Yeah." is said many times, so first come the rows whose time and speaker fit too.
  std::vector<bool> is_placed(game.labels.size());
  for (const bool strictly : {true, false}) {
    for (size_t row = 0; row < game.labels.size(); ++row) {
      const Line& line = game.table.lines[row];
      std::vector<size_t>& same = open[key_of(line)];
      const auto found = std::ranges::find_if(same, [&](size_t at) {
        const bool is_alike = lines[at].timestamp == line.timestamp && lines[at].speaker == line.speaker;
        return !is_placed[row] && (is_alike || !strictly) && has_same_gold(reference, at, game, row);
      });
      if (found == same.end()) continue;
      match.rows[*found] = row;
      is_placed[row] = true;
      same.erase(found);
    }
  }
  for (size_t row = 0; row < game.labels.size(); ++row) {
    if (is_placed[row]) continue;
    if (!open[key_of(game.table.lines[row])].empty()) return std::nullopt;
    match.extra_rows.push_back(row);
  }
  return 2 * match.extra_rows.size() < game.labels.size() ? std::optional(match) : std::nullopt;
}

std::optional<RowMatch> match_rows(const Game& reference, const Game& game) {
  const auto both_have = [&](std::string Line::* part) { return has_any(reference, part) && has_any(game, part); };
  std::optional<RowMatch> match;
  if (both_have(&Line::text)) {
    match = match_by_key(reference, game, [](const Line& line) { return bare_text(line.text); });
  } else if (both_have(&Line::timestamp) && both_have(&Line::speaker)) {
    match = match_by_key(reference, game, [](const Line& line) { return line.timestamp + " " + line.speaker; });
  }
  if (match && match->extra_rows.empty()) return match;
  // Their words may have been saved otherwise.
  const auto by_place = match_by_place(reference, game);
  return by_place ? by_place : match;
}

// Whether the rows that only one of the two has would be lines that the other missed. They are not if they repeat a
// row, as after a rerun was appended, or if the other is a whole test game: then they would count against it unfairly.
bool is_fair(const Game& reference, const Game& game, const RowMatch& match) {
  const auto repeats = [](const Game& in, size_t at) {
    const Line& line = in.table.lines[at];
    return std::ranges::count_if(in.table.lines, [&](const Line& other) {
             return other.text == line.text && other.timestamp == line.timestamp && other.speaker == line.speaker;
           }) > 1;
  };
  const bool is_whole = compare_with_benchmark(game) == Likeness::kSame;
  for (size_t at = 0; at < match.rows.size(); ++at) {
    if (!match.rows[at] && (is_whole || repeats(reference, at))) return false;
  }
  return match.extra_rows.empty() ||
         (compare_with_benchmark(reference) != Likeness::kSame &&
          std::ranges::none_of(match.extra_rows, [&](size_t row) { return repeats(game, row); }));
}

class References {
 public:
  explicit References(const std::vector<Game>& known) {
    for (const Game& game : known) games_[bare_id(game.id)].push_back({game, /*may_grow=*/false});
  }

  void add(const Game& game) {
    std::vector<Reference>& namesakes = games_[bare_id(game.id)];
    for (auto& [reference, may_grow] : namesakes) {
      const auto match = match_rows(reference, game);
      if (!match || (may_grow ? !is_fair(reference, game, *match) : !match->extra_rows.empty())) continue;
      for (const size_t row : match->extra_rows) {
        reference.table.lines.push_back(game.table.lines[row]);
        reference.labels.push_back(game.labels[row]);
      }
      return;
    }
    if (!namesakes.empty()) {
      note("{}: {} has other gold labels or lines than in {}, so the two are not compared", game.source, game.id,
           namesakes.front().game.source);
    }
    namesakes.push_back({game, /*may_grow=*/true});
  }

  void align(Game& game, std::span<const Prediction> rows, std::vector<Prediction>& aligned) const {
    for (const auto& [reference, may_grow] : games_.at(bare_id(game.id))) {
      const auto match = match_rows(reference, game);
      if (!match || !match->extra_rows.empty() || (may_grow && !is_fair(reference, game, *match))) continue;
      Labels labels = reference.labels;
      for (size_t at = 0; at < labels.size(); ++at) {
        const auto row = match->rows[at];
        aligned.push_back(row ? rows[*row] : Prediction{.error = "the file has no row for this line"});
        labels[at] = row ? game.labels[*row] : without_unknown_strategies(labels[at], game);
      }
      game.table.lines = reference.table.lines;
      game.labels = std::move(labels);
      return;
    }
    aligned.insert(aligned.end(), rows.begin(), rows.end());
  }

 private:
  struct Reference {
    Game game;
    bool may_grow;
  };

  // The reference may have been read with other strategies than this file.
  static Label without_unknown_strategies(Label label, const Game& game) {
    if (label.strategies && label.strategies->size() != count_strategies(game)) label.strategies.reset();
    return label;
  }

  std::map<std::string, std::vector<Reference>> games_;
};

}  // namespace

bool has_same_gold(const Game& a, size_t in_a, const Game& b, size_t in_b) {
  if (a.labels[in_a].veracity != b.labels[in_b].veracity) return false;
  return a.labels[in_a].strategies == b.labels[in_b].strategies || count_strategies(a) != count_strategies(b);
}

bool has_same_gold(const Game& a, const Game& b) {
  bool is_same = a.labels.size() == b.labels.size();
  for (size_t at = 0; is_same && at < a.labels.size(); ++at) is_same = has_same_gold(a, at, b, at);
  return is_same;
}

void align_rows(std::vector<Predictions>& files, const std::vector<Game>& known) {
  References references(known);
  for (const Predictions& file : files) {
    for (const Game& game : file.games) references.add(game);
  }
  for (Predictions& file : files) {
    const std::vector<Prediction> rows = std::exchange(file.lines, {});
    for (size_t start = 0; Game& game : file.games) {
      const size_t count = game.labels.size();
      references.align(game, std::span(rows).subspan(start, count), file.lines);
      start += count;
    }
  }
}

}  // namespace miva
