#pragma once

#include <array>

#include "eval/paired.h"
#include "report/table_files.h"

namespace miva {

// The table that a report opens on: for each set of games, each system's two headline figures, which is best, and
// whether the others are really behind it.
class Overview {
 public:
  // `systems` has the row of each of the set's submissions.
  void add(const std::string& title, const EvalSet& eval_set, const std::vector<System>& systems,
           const std::vector<Difference>& differences);

  bool is_empty() const { return html_.empty(); }
  std::string html() const;
  const TitledTable& table() const { return table_; }

 private:
  struct Standing {
    std::string words;
    const char* kind = "";  // its CSS class
  };

  static Standing standing_of(size_t system, const std::vector<System>& systems, const std::string& figure,
                              const std::vector<Difference>& differences);
  void add_row(const std::string& games, const System& system, const std::array<Standing, 2>& standings);

  std::string html_;
  TitledTable table_{"overview",
                     "The systems on each set of games",
                     {{"System", "Games", "Rule", "Sees", "Track", "Macro-F1", "F1's 95% interval", "Macro-F1 is",
                       "Lie AUC", "AUC's 95% interval", "Lie AUC is"}},
                     5};
};

}  // namespace miva
