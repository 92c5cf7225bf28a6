#include "runs/sweep_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace miva {
namespace {

std::set<std::string> runs_of(const Json& point) {
  return member_as<std::set<std::string>>(point, "runs", "sweep.json");
}

}  // namespace

Json read_sweep(const fs::path& folder) {
  const fs::path path = folder / "sweep.json";
  Json json = is_there(path) ? read_json(path) : format_header(kSweepFormat);
  check_format(json, kSweepFormat, path.string());
  json.emplace("points", Json::array());
  for (Json& point : json["points"]) {
    member(point, "runs", path.string());
    point.emplace("scored_on", "dev");
    point.emplace("base", "");
  }
  return json;
}

Json merge_sweeps(const Json& earlier, const Json& points, bool retrained) {
  Json merged = format_header(kSweepFormat);
  merged["points"] = Json::array();
  std::vector<Json> unlisted(points.begin(), points.end());
  for (Json old : earlier.at("points")) {
    const std::set<std::string> runs = runs_of(old);
    const auto again = std::ranges::find_if(unlisted, [&](const Json& point) {
      return std::ranges::any_of(runs_of(point), [&](const std::string& run) { return runs.contains(run); });
    });
    if (again == unlisted.end()) {
      old["alike"] = std::ranges::any_of(points, [&](const Json& point) { return point.at("base") == old["base"]; });
    } else {
      const std::set<std::string> asked = runs_of(*again);
      if (retrained || runs == asked || !std::ranges::includes(runs, asked)) old = *again;
      old["alike"] = true;
      unlisted.erase(again);
    }
    merged["points"].push_back(old);
  }
  for (const Json& point : unlisted) merged["points"].push_back(point);
  return merged;
}

std::vector<std::pair<fs::path, std::string>> runs_in(const fs::path& folder) {
  const Json points = read_sweep(folder)["points"];
  if (points.empty()) return {{folder, ""}};
  std::vector<std::pair<fs::path, std::string>> runs;
  for (const Json& point : points) {
    const auto settings =
        points.size() > 1 ? point.value("settings", std::vector<std::string>()) : std::vector<std::string>();
    for (const std::string name : point["runs"])
      runs.emplace_back(folder / name, fmt::format("{}", fmt::join(settings, ", ")));
  }
  return runs;
}

}  // namespace miva
