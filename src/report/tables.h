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

std::string figure_cell(const Summary& summary, const std::string& figure);  // with its spread over seeds

// Of `summarize_findings`: the titles and names of its main figures, and a table of all.
std::vector<std::pair<std::string, std::string>> headline_findings(const Schema& schema);
Grid findings_table(const std::vector<System>& systems, const Schema& schema);

Grid figures_table(const Summary& summary);  // every headline figure of one system, with its interval
Grid confusion_table(const Summary& summary, const Schema& schema);
Grid by_strategy_table(const Summary& summary, const Schema& schema);

}  // namespace miva
