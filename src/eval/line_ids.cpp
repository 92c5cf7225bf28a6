#include "eval/line_ids.h"

#include <algorithm>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "data/corpora/test_games.h"
#include "data/labels.h"

namespace miva {
namespace {

constexpr const char* kNoRow = "the file has no row for this line";

using Rows = std::vector<const Csv::Row*>;
using RowsByGame = std::map<std::string, Rows>;

void check_answer_columns(const Csv& csv, const Schema& schema) {
  const auto has_all = [&](const char* prefix, const std::vector<std::string>& names) {
    std::vector<std::string> absent;
    for (const std::string& name : names) {
      if (!csv.column(prefix + snake_case(name))) absent.push_back(prefix + snake_case(name));
    }
    if (!absent.empty() && absent.size() < names.size())
      refuse("{} has no column {}; give all of that kind, or none", csv.name(), one_of(absent));
    return absent.empty();
  };
  has_all("pred_", schema.strategies);
  if (!has_all("p_", schema.classes) && !csv.column("pred_veracity"))
    refuse("{} has no column pred_veracity; give each line's class under that title", csv.name());
}

// A file that has kept its gold labels shows whether its ids mean the same lines.
void check_own_gold(const Csv& csv, const Csv::Row& row, const Label& gold, const Schema& schema) {
  const auto own = std::ranges::find(schema.classes, lower(row[csv.column("Truthfulness")]), lower);
  if (own == schema.classes.end() || !gold.veracity || own - schema.classes.begin() == *gold.veracity) return;
  refuse(
      "{}: Truthfulness is {}, but the gold of that line_id is {}; take the ids from `miva data export`, or remove the "
      "line_id column to be scored on the file's own gold",
      csv.place(row), *own, schema.classes[*gold.veracity]);
}

void note_missing_probabilities(const Csv& csv, const Schema& schema) {
  const auto column = csv.column("p_" + snake_case(schema.classes[kLie]));
  const auto lacks_them = [&](const Csv::Row& row) {
    return is_missing(row[column]) && is_missing(row[csv.column("error")]);
  };
  const auto row = std::ranges::find_if(csv.rows(), lacks_them);
  if (row != csv.rows().end() &&
      !std::ranges::all_of(csv.rows(), [&](const auto& each) { return is_missing(each[column]); }))
    note("{} has no probability of a lie, so its set of games gets no lie AUC", csv.place(*row));
}

void add_answers(const Csv& csv, const Rows& rows, const Game& game, const Schema& schema, Predictions& predictions) {
  const std::vector<Line>& lines = game.table.lines;
  std::vector<Prediction> answers(lines.size(), {.error = kNoRow});
  std::vector<const Csv::Row*> row_of_line(lines.size());
  for (const Csv::Row* row : rows) {
    const std::string_view cell = (*row)[csv.column("line_id")];
    const int id = parse_whole(cell).value_or(0);
    if (id < 1 || id > std::ssize(lines))
      refuse("{}: line_id is {}; expected 1 to {} for {}, as `miva data export` numbers its lines", csv.place(*row),
             quote(cell), lines.size(), game.id);
    if (const Csv::Row* earlier = std::exchange(row_of_line[id - 1], row))
      refuse("{}: line {} of {} is in row {} too; keep one. Give each seed a file of its own", csv.place(*row), id,
             game.id, earlier->number);
    check_own_gold(csv, *row, game.labels[id - 1], schema);
    answers[id - 1] = read_prediction(csv, *row, schema);
    predictions.track = std::max(predictions.track, track_named(lower((*row)[csv.column("track")])));
  }
  std::ranges::move(answers, std::back_inserter(predictions.lines));
}

}  // namespace

bool goes_by_line_id(const fs::path& path, const std::string& encoding, bool has_gold) {
  const Csv csv = Csv::parse(read_text(path, encoding), path.string(), {{{"pred_veracity", "line_id"}}});
  if (!csv.column("line_id")) return false;
  return has_gold || !csv.column("Truthfulness");
}

std::map<size_t, Predictions> answers_by_line_id(const fs::path& path, const std::vector<EvalSet>& eval_sets,
                                                 const std::string& encoding) {
  if (eval_sets.empty())
    refuse("{} has no gold labels of its own; add --data DIR, or a run, to supply them", path.string());
  const Csv csv = Csv::read(path, {"game_id", "line_id"}, encoding);
  RowsByGame rows;
  for (const Csv::Row& row : csv.rows()) rows[bare_id(row[csv.column("game_id")])].push_back(&row);
  RowsByGame unused = rows;
  std::map<size_t, Predictions> answers;
  for (size_t number = 0; number < eval_sets.size(); ++number) {
    const EvalSet& eval_set = eval_sets[number];
    if (std::ranges::none_of(eval_set.games, [&](const Game& game) { return rows.contains(bare_id(game.id)); }))
      continue;
    check_answer_columns(csv, eval_set.schema);
    Predictions predictions;
    for (const Game& game : eval_set.games) {
      const auto own = rows.find(bare_id(game.id));
      add_answers(csv, own == rows.end() ? Rows() : own->second, game, eval_set.schema, predictions);
      unused.erase(bare_id(game.id));
    }
    size_t labelled = 0;
    size_t missing = 0;
    for (size_t at = 0; const Label& gold : labels_of(eval_set.games)) {
      labelled += gold.veracity ? 1 : 0;
      missing += predictions.lines[at++].error == kNoRow && gold.veracity ? 1 : 0;
    }
    if (missing == labelled) continue;  // split by player, a game is in several sets
    if (missing > 0)
      note("{} has no row for {} lines of {}, which count as wrong", path.string(), missing, eval_set.name);
    answers[number] = std::move(predictions);
  }
  if (answers.empty())
    refuse(
        "{} has no game that is scored here; take each game_id from the dev or test rows of `miva data export`, as in "
        "{}",
        path.string(), quote(eval_sets.front().games.at(0).id));
  note_missing_probabilities(csv, eval_sets.front().schema);
  if (!unused.empty())
    note("{}: {} games, such as {}, are in no split that is scored here, and are left out", path.string(),
         unused.size(), quote(unused.begin()->first));
  return answers;
}

}  // namespace miva
