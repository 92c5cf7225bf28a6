#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/csv.h"
#include "data/schema.h"

namespace miva {

// A decoded file, as each format's reader is given it.
struct TextFile {
  std::string name;
  std::string text;
  const Schema& schema;
};

// A transcript's cells, whatever it was stored as. Each format's reader makes one, and `sheet_games` does the rest.
class Sheet : public Csv {
 public:
  Sheet(Csv cells, const Schema& schema);  // with columns that the user chose
  Sheet(Csv cells, Columns titles);        // with those that a format always has

  static Header header(const Schema& schema);  // a speaker and a line, by any title that `find` knows

  // One of the columns by the corpus's title for it, or else by ours, or by one that other programs use.
  std::optional<size_t> find(std::string Columns::* which) const;
  std::string time_unit(size_t column) const;  // if the format or the title gives one

  bool has_chosen_columns = true;
  bool merges_cells = false;  // an empty Speaker cell means the one above
  bool counts_seconds = false;
  bool may_tell_time_of_day = false;
  std::vector<std::string> notes;  // for the user, once its games are read

 private:
  void settle_titles();
  std::optional<size_t> find_time(const std::vector<std::string>& words) const;

  Columns names_;
  bool knows_other_titles_ = true;
};

}  // namespace miva
