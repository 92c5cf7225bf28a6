#pragma once

#include "runs/provenance.h"

namespace miva {

struct NamedRun {
  fs::path folder;
  RunRecord record;
  std::string name;  // of its system
};

std::string usual_name(const RunRecord& record);

// Gives each system a name of its own, and counts a run once however often it is given. `given` has the user's own
// names, by folder. Runs that share one of those must be seeds or folds of one system.
std::vector<NamedRun> name_runs(const std::vector<fs::path>& folders, const std::map<fs::path, std::string>& given);

}  // namespace miva
