#include "infer/run_names.h"

#include <algorithm>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "runs/ancestry.h"

namespace miva {

std::string usual_name(const RunRecord& record) {
  return record.config.name + (record.sources.init ? ", fine-tuned" : "");
}

std::vector<NamedRun> name_runs(const std::vector<fs::path>& folders, const std::map<fs::path, std::string>& given) {
  std::vector<NamedRun> runs;
  for (const fs::path& folder : folders) {
    RunRecord record = read_run(folder);
    const auto is_alike = [&](const NamedRun& run) { return is_same_system(run.record, record); };
    const auto is_twin = [&](const NamedRun& run) {
      return run.record.config.seed == record.config.seed && run.record.config.data.fold == record.config.data.fold &&
             is_alike(run);
    };
    const auto copy = std::ranges::find_if(runs, [&](const NamedRun& run) {
      return is_twin(run) && model_identity(run.folder) == model_identity(folder);
    });
    if (copy != runs.end()) {
      note("{} has been given already{}, and counts once", folder.string(),
           folder == copy->folder ? "" : " as " + copy->folder.string());
      continue;
    }
    if (given.contains(folder)) {
      const std::string& name = given.at(folder);
      const auto clashes = [&](const NamedRun& run) { return run.name == name && (!is_alike(run) || is_twin(run)); };
      if (const auto other = std::ranges::find_if(runs, clashes); other != runs.end())
        refuse("{} and {} are both called {}, and are not two seeds of one recipe; name them apart",
               other->folder.string(), folder.string(), quote(name));
      runs.push_back({folder, std::move(record), name});
      continue;
    }
    std::string name = usual_name(record);
    if (std::ranges::count(runs, name, &NamedRun::name) > 0) name = folder.string();
    // One seed on two machines is not two seeds.
    const auto is_unnamed_seed = [&](const NamedRun& run) { return is_alike(run) && !given.contains(run.folder); };
    if (const auto alike = std::ranges::find_if(runs, is_unnamed_seed);
        alike != runs.end() && std::ranges::none_of(runs, is_twin))
      name = alike->name;
    runs.push_back({folder, std::move(record), name});
  }
  return runs;
}

}  // namespace miva
