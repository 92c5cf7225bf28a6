#pragma once

#include <string>
#include <vector>

#include "base/grid.h"
#include "eval/summary.h"

namespace miva {

constexpr size_t kSystemColumns = 3;

// The paper's Tables 3 and 2, turned so that a system is a row. A system without those figures is left out.
Grid veracity_table(const std::vector<System>& systems, bool with_track = false);
Grid strategies_table(const std::vector<System>& systems, const Schema& schema, bool with_track = false);
Grid accuracy_by_strategy_table(const std::vector<System>& systems, const Schema& schema);  // the paper's Figure 4

std::string figure_cell(const Summary& summary, const std::string& figure);  // with its spread over seeds

std::string interval_cell(const Summary& summary, const std::string& figure);

// Of `summarize_findings`: the figures at the games' ends, and those for the main suspects as the games go on. The
// second is empty if no player has a label.
Grid findings_table(const std::vector<System>& systems, const Schema& schema);
Grid suspicion_table(const std::vector<System>& systems);

Grid figures_table(const Summary& summary);  // every headline figure of one system, with its interval
Grid confusion_table(const Summary& summary, const Schema& schema);
Grid by_strategy_table(const Summary& summary, const Schema& schema);

}  // namespace miva
