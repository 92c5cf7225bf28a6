#include "cli/system_arguments.h"

#include <algorithm>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "runs/sweep_file.h"

namespace miva {
namespace {

void add_system(const std::string& source, EvalRequest& request) {
  // A name may hold "=", and so may a path, as those of a sweep's runs do.
  size_t equals = fs::exists(source) ? std::string::npos : source.find('=');
  while (equals != std::string::npos && !fs::exists(source.substr(equals + 1))) equals = source.find('=', equals + 1);
  const std::string name = equals == std::string::npos ? "" : source.substr(0, equals);
  const fs::path path = source.substr(equals + 1);
  if (!fs::exists(path))
    refuse("{} is not a run or a file; name a folder that `miva train` or `miva sweep` wrote, or a predictions CSV",
           path.string());
  if (fs::is_directory(path)) {
    for (const auto& [run, settings] : runs_in(path)) {
      request.runs.push_back(run);
      if (!name.empty()) request.names.emplace(run, settings.empty() ? name : fmt::format("{} ({})", name, settings));
    }
  } else if (std::ranges::any_of(request.files, [&](const SubmittedFile& file) {
               return file.name == name && fs::equivalent(file.path, path);
             })) {
    note("{} has been given already, and counts once", path.string());
  } else {
    request.files.push_back({path, name});
  }
}

std::string given_name(const SubmittedFile& file) { return file.name.empty() ? file.path.stem().string() : file.name; }

// As in bert/predictions.csv beside gpt/predictions.csv.
void name_namesakes(std::vector<SubmittedFile>& files) {
  const std::vector<SubmittedFile> given = files;
  for (SubmittedFile& file : files) {
    if (file.name.empty() && std::ranges::count(given, given_name(file), given_name) > 1) file.name = file.path;
  }
}

void describe_files(const char* option, const std::vector<std::string>& given, EvalRequest& request,
                    const std::function<void(SubmittedFile&, const std::string&)>& describe_file) {
  for (const std::string& pair : given) {
    const size_t equals = pair.rfind('=');
    const std::string name = pair.substr(0, equals);
    if (equals == std::string::npos || equals + 1 == pair.size() ||
        std::ranges::count(request.files, name, given_name) == 0)
      refuse("{} {}: expected NAME=..., with the name of a file of predictions here; a run says this of itself", option,
             quote(pair));
    for (SubmittedFile& file : request.files) {
      if (given_name(file) == name) describe_file(file, pair.substr(equals + 1));
    }
  }
}

}  // namespace

void SystemArguments::add_to(const Command& command) {
  command.required("SYSTEM", sources,
                   "Run or sweep folders and predictions CSVs, each perhaps as NAME=PATH; those of one name are seeds");
  command.option("--data", data, "The data folder (default: the one that each run was trained from)");
  command.option("--config", config, kGoldConfigHelp);
  command.repeated("--games", games,
                   "A transcript or folder for the runs to judge, in place of their dev and test games; repeatable");
  command.flag("--dev", dev_only, "Leave the test games unscored, as you should while choosing");
  command.repeated("--sees", sees, "NAME=WORDS: what the system of a file is given, such as Ours=text; repeatable");
  command.repeated("--track", tracks, "NAME=public, hindsight or oracle, for the system of a file; repeatable");
  command.device(device);
  files.add_encoding(command);
  video.add_to(command);
  modalities.add_to(command);
  for (const char* other : {"--dev", "--data"}) command.excludes("--games", other);
}

EvalRequest SystemArguments::request() const {
  EvalRequest request{.data = data,
                      .dev_only = dev_only,
                      .sources = {video.source(choose_device(device)), modalities.folders(), modalities.claims},
                      .encoding = files.options().encoding,
                      .config = config,
                      .games = {games.begin(), games.end()}};
  for (const std::string& source : sources) add_system(source, request);
  name_namesakes(request.files);
  describe_files("--sees", sees, request, [](SubmittedFile& file, const std::string& words) { file.sees = words; });
  describe_files("--track", tracks, request, [](SubmittedFile& file, const std::string& word) {
    file.track = track_named(word);
    if (!file.track) refuse("--track has {}; expected public, hindsight or oracle", quote(word));
  });
  return request;
}

}  // namespace miva
