#pragma once

#include "data/formats/sheet.h"
#include "data/game.h"

namespace miva {

// The labels of a sheet's rows.
class LabelColumns {
 public:
  LabelColumns(const Sheet& sheet, const Schema& schema);

  Label read(const Csv::Row& row) const;

 private:
  std::optional<Strategies> read_marks(const Csv::Row& row) const;

  const Sheet* sheet_;
  const Schema* schema_;
  std::optional<size_t> veracity_;
  std::optional<size_t> strategies_;
  std::vector<size_t> marks_;    // a column for each strategy, in place of the one
  bool has_only_ticks_ = false;  // so that a row without one has no strategy, as opposed to no label
};

}  // namespace miva
