#pragma once

#include <map>

#include "report/charts.h"

namespace miva {

struct ReportPage {
  std::string html;                          // needs no other file, and no network
  std::map<std::string, std::string> files;  // each table as .md, .tex and .csv, and each chart as .svg, by name
};

ReportPage make_report(const std::vector<EvalSet>& eval_sets, const std::vector<Curve>& curves);

}  // namespace miva
