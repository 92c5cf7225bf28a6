#include "data/formats/label_columns.h"

#include <algorithm>
#include <set>

#include "base/progress.h"
#include "base/text.h"
#include "data/labels.h"

namespace miva {
namespace {

std::optional<bool> parse_mark(std::string_view cell) {
  static const std::set<std::string> yes = {"true", "t", "yes", "y", "x", "✓"};
  static const std::set<std::string> no = {"false", "f", "no", "n"};
  const auto number = parse_whole(cell);
  if (number == 1 || yes.contains(lower(cell))) return true;
  if (number == 0 || no.contains(lower(cell))) return false;
  return std::nullopt;
}

}  // namespace

LabelColumns::LabelColumns(const Sheet& sheet, const Schema& schema)
    : sheet_(&sheet),
      schema_(&schema),
      veracity_(sheet.find(&Columns::truthfulness)),
      strategies_(sheet.find(&Columns::strategies)) {
  if (strategies_ || schema.columns.strategies.empty() || schema.files.earlier_games) return;
  std::string lacking;
  for (const std::string& name : schema.strategies) {
    if (const auto column = sheet.column(name)) {
      marks_.push_back(*column);
    } else {
      lacking = name;
    }
  }
  if (!lacking.empty() && !marks_.empty())
    note("{} has no column {}, so its strategies are taken as unlabelled", sheet.name(), quote(lacking));
  if (!lacking.empty()) marks_.clear();
  const auto has = [&](bool mark) {
    return std::ranges::any_of(sheet.rows(), [&](const Csv::Row& row) {
      return std::ranges::any_of(marks_, [&](size_t column) { return parse_mark(row[column]) == mark; });
    });
  };
  has_only_ticks_ = has(true) && !has(false);
}

std::optional<Strategies> LabelColumns::read_marks(const Csv::Row& row) const {
  Strategies used;
  bool is_labelled = has_only_ticks_;
  for (const size_t column : marks_) {
    const auto mark = parse_mark(row[column]);
    if (!mark && !is_missing(row[column]))
      refuse("{}: {} is {}; expected 1, 0, TRUE, FALSE, x or an empty cell", sheet_->place(row),
             sheet_->titles()[column], quote(row[column]));
    is_labelled = is_labelled || mark.has_value();
    used.push_back(mark == true);
  }
  return is_labelled ? std::optional(used) : std::nullopt;
}

Label LabelColumns::read(const Csv::Row& row) const {
  const auto what = [&](std::optional<size_t> column) {
    return sheet_->place(row) + ": " + (column ? sheet_->titles()[*column] : "");
  };
  Label label{parse_veracity(row[veracity_], *schema_, what(veracity_)),
              strategies_ ? parse_strategies(row[strategies_], *schema_, what(strategies_)) : read_marks(row)};
  if (schema_->true_is_lie && sheet_->column(schema_->columns.truthfulness) && is_boolean(row[veracity_]))
    label.veracity = label.veracity == kTruth ? kLie : kTruth;
  return label;
}

}  // namespace miva
