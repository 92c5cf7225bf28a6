#include "llm/annotated_corpus.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/csv.h"
#include "base/text.h"
#include "data/corpus.h"
#include "data/formats/sheet.h"
#include "data/labels.h"
#include "data/seating.h"
#include "llm/annotation.h"

namespace miva {
namespace {

constexpr std::string_view kModelMark = "model-labelled by ";
constexpr std::string_view kInputMark = "the input";
constexpr std::string_view kOpinion = "the model says ";

// What a transcript's file has besides the columns that we write.
class OtherColumns {
 public:
  OtherColumns(const fs::path& path, const Columns& columns, const std::vector<std::string>& ours) {
    if (lower(path.extension().string()) == ".json") return;  // a split file
    const Csv& sheet = sheet_.emplace(read_sheet(path, columns));
    for (const Csv::Row& row : sheet.rows()) rows_.emplace(row.number, &row);
    if (const auto source = sheet.column("Source");
        std::ranges::any_of(sheet.rows(), [&](const Csv::Row& row) { return row[source].starts_with(kModelMark); }))
      source_ = source;

    std::set<std::optional<size_t>> read;
    for (const auto which : {&Columns::speaker, &Columns::line, &Columns::timestamp, &Columns::truthfulness,
                             &Columns::strategies, &Columns::game, &Columns::split})
      read.insert(find_column(sheet, columns, which));
    for (size_t column = 0; column < sheet.columns().size(); ++column) {
      const std::string& name = sheet.columns()[column];
      const bool clashes =
          std::ranges::count(ours, name, snake_case) > 0 || name == "game" || name == "game_id" || name == "split";
      if (read.contains(column) || (clashes && source_)) continue;
      kept_.push_back(column);
      titles_.push_back(sheet.titles()[column] + (clashes ? " (input)" : ""));
    }
  }

  const std::vector<std::string>& titles() const { return titles_; }

  std::vector<std::string> cells(const Game& game, size_t at) const {
    std::vector<std::string> cells;
    cells.reserve(kept_.size());
    for (const size_t column : kept_) cells.emplace_back(cell(game, at, column));
    return cells;
  }

  std::string source(const Game& game, size_t at) const {
    return std::string(source_ ? cell(game, at, *source_) : kInputMark);
  }

 private:
  std::string_view cell(const Game& game, size_t at, size_t column) const {
    if (!sheet_) return {};
    if (game.rows.empty()) return sheet_->rows().at(at)[column];
    // Diplomacy has many lines in one row of its file.
    const auto same_row = at - (std::ranges::lower_bound(game.rows, game.rows[at]) - game.rows.begin());
    return (*std::next(rows_.lower_bound(game.rows[at]), static_cast<ptrdiff_t>(same_row))->second)[column];
  }

  std::optional<Csv> sheet_;
  std::multimap<int, const Csv::Row*> rows_;
  std::optional<size_t> source_;  // if we wrote this file
  std::vector<size_t> kept_;
  std::vector<std::string> titles_;
};

class CorpusWriter {
 public:
  CorpusWriter(const Schema& schema, const Annotation& annotation)
      : schema_(schema), label_(annotation.labels.begin()), mark_(std::string(kModelMark) + annotation.labeller) {}

  std::string transcript(const Game& game) {
    std::vector<std::string> titles = {"Timestamp",    "Speaker",     "Line",     "true_category",
                                       "Truthfulness", "Explanation", "Conflict", "Source"};
    const OtherColumns& others = others_.try_emplace(game.source, game.source, schema_.columns, titles).first->second;
    if (!game.split.empty()) titles.emplace_back("split");
    titles.insert(titles.end(), others.titles().begin(), others.titles().end());
    std::string csv = csv_row(titles);
    const auto by_rules = classes_by_rules(game);
    const auto knowledge = tell_knowledge(game);
    for (size_t at = 0; at < game.table.lines.size(); ++at, ++label_) {
      const Line& line = game.table.lines[at];
      const auto theirs = game.labels[at].veracity;
      const std::string by_model = format_veracity(label_->label.veracity, schema_);
      const std::string given = theirs ? format_veracity(theirs, schema_) : by_model;
      const std::string ruled = format_veracity(by_rules[at], schema_);
      const bool in_conflict = !given.empty() && !ruled.empty() && given != ruled;
      std::string explanation = label_->error.empty() ? label_->reasoning : label_->error;
      if (theirs) explanation = by_model.empty() ? "" : fmt::format("{}{}: {}", kOpinion, by_model, explanation);

      std::vector<std::string> cells = {line.timestamp,
                                        line.speaker,
                                        line.text,
                                        format_strategies(game.labels[at].strategies, schema_),
                                        given,
                                        explanation,
                                        in_conflict ? "the rules say " + ruled : "",
                                        theirs ? others.source(game, at) : mark_};
      if (!game.split.empty()) cells.push_back(game.split);
      std::ranges::move(others.cells(game, at), std::back_inserter(cells));
      csv += csv_row(cells);

      kept_ += theirs ? 1 : 0;
      agreed_ += theirs && given == by_model ? 1 : 0;
      checked_ += !given.empty() && !ruled.empty() ? 1 : 0;
      if (!in_conflict) continue;
      conflicts_.push_back(csv_row({game.id, std::to_string(at + 1), line.speaker, line.text, given, ruled,
                                    knowledge.at(find_player(line.speaker, game.table.roster).value_or(0))}));
    }
    return csv;
  }

  std::string conflicts() const {
    return fmt::format(
        "{}{}", csv_row({"game", "line_number", "Speaker", "Line", "Truthfulness", "By the rules", "The speaker"}),
        fmt::join(conflicts_, ""));
  }

  std::string mark() const {
    return kept_ == 0 ? mark_ : fmt::format("{}, except for {} lines that had a label", mark_, kept_);
  }

  std::string account() const {
    return fmt::format(
        "The corpus is {}{}. The rules could check {} labels, and {} conflict with them; see conflicts.csv.\n", mark(),
        kept_ == 0 ? "" : fmt::format(" (the model agrees on {})", agreed_), checked_, conflicts_.size());
  }

 private:
  const Schema& schema_;
  std::vector<Prediction>::const_iterator label_;
  std::string mark_;
  std::map<std::string, OtherColumns> others_;
  std::vector<std::string> conflicts_;
  size_t kept_ = 0;
  size_t agreed_ = 0;
  size_t checked_ = 0;
};

}  // namespace

std::string write_annotations(const std::vector<Game>& games, const Schema& schema, const Annotation& annotation,
                              const fs::path& folder) {
  CorpusWriter writer(schema, annotation);
  for (const Game& game : games) write_file(folder / "labels" / (file_stem(game.id) + ".csv"), writer.transcript(game));
  write_file(folder / "conflicts.csv", writer.conflicts());
  Json header = annotation.header;
  header["labels"] = writer.mark();
  write_corpus_records(games, header, folder);
  return writer.account();
}

std::vector<Game> as_the_model_labelled(std::vector<Game> games) {
  for (Game& game : games) {
    if (!game.rows.empty() || fs::path(game.source).extension() != ".csv") continue;
    const Csv sheet = Csv::read(game.source, {});
    if (!sheet.column("Conflict") || sheet.rows().size() != game.labels.size()) continue;
    for (size_t at = 0; at < game.labels.size(); ++at) {
      const Csv::Row& row = sheet.rows()[at];
      const std::string_view why = row[sheet.column("Explanation")];
      if (why.starts_with(kOpinion)) {
        game.labels[at].veracity = usual_class(why.substr(kOpinion.size(), why.find(':') - kOpinion.size()));
      } else if (row[sheet.column("Source")] == kInputMark) {
        game.labels[at].veracity.reset();
      }
    }
  }
  return games;
}

}  // namespace miva
