#pragma once

#include <map>

#include "base/json.h"

namespace miva {

// Each takes a sweep.json.
std::string sweep_text(const Json& sweep);  // its table, in Markdown
std::map<std::string, std::string> sweep_figures(const Json& sweep,
                                                 const std::string& name);  // that table and its plots, by file name
std::vector<std::string> sweep_figure_names();                              // all that there may be

}  // namespace miva
