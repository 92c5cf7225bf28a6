#pragma once

#include <map>

#include "report/charts.h"
#include "report/viewer.h"

namespace miva {

struct ReportPage {
  std::string html;                          // needs no other file, and no network
  std::map<std::string, std::string> files;  // each table as .md, .tex and .csv, and each chart as .svg, by name
};

// `columns` are titles, joined by commas, for the LaTeX tables; empty for all. Without any labels, it is the viewer
// alone.
ReportPage make_report(const std::vector<EvalSet>& eval_sets, const std::vector<Curve>& curves,
                       const std::string& columns = "");

// The viewer alone, which needs no labels. It plays each game's recordings from where they lie, as seen from `page`.
std::string make_verdicts_page(const EvalSet& eval_set, const std::vector<Recordings>& recordings,
                               const fs::path& page);

}  // namespace miva
