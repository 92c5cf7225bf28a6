#include "report/overview.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "report/published.h"
#include "report/tables.h"

namespace miva {
namespace {

constexpr std::array kHeadlines = {"veracity.macro_f1", "veracity.lie_auc"};

double mean_of(const System& system, const std::string& figure) {
  return system.summary.figures.contains(figure) ? system.summary.figures.at(figure).mean : -1;
}

}  // namespace

Overview::Standing Overview::standing_of(size_t system, const std::vector<System>& systems, const std::string& figure,
                                         const std::vector<Difference>& differences) {
  if (systems[system].track > Track::kPublic) return {track_name(systems[system].track) + ", so not ranked"};
  const auto merit = [&](const System& one) { return one.track > Track::kPublic ? -1 : mean_of(one, figure); };
  if (merit(systems[system]) < 0 ||
      std::ranges::count_if(systems, [&](const System& one) { return merit(one) >= 0; }) < 2)
    return {};
  const size_t best = std::ranges::max_element(systems, {}, merit) - systems.begin();
  if (merit(systems[system]) == merit(systems[best])) return {"best", "best"};
  const auto difference = std::ranges::find_if(differences, [&](const Difference& pair) {
    return pair.figure == figure && pair.a == std::min(best, system) && pair.b == std::max(best, system);
  });
  const auto p = difference == differences.end() ? std::nullopt : difference->p;
  if (!p) return {"too few games to tell"};
  constexpr double kLevel = 0.05;
  const std::string p_words = *p < 0.001 ? "p < 0.001" : fmt::format("p = {:.{}f}", *p, *p < 0.1 ? 3 : 2);
  return *p < kLevel ? Standing{"really behind, " + p_words, "behind"} : Standing{"may be as good, " + p_words};
}

void Overview::add_row(const std::string& games, const System& system, const std::array<Standing, 2>& standings) {
  std::vector<std::string> cells = {system.name, games, system.rule, system.sees, track_name(system.track)};
  std::vector<std::string> about = {system.sees, system.rule};
  std::erase_if(about, [](const std::string& words) { return words == "-" || words == "not stated"; });
  html_ += fmt::format(R"(<tr><td>{} <span class="faint">{}</span></td>)", escape_markup(system.name),
                       escape_markup(fmt::format("{}", fmt::join(about, ", "))));
  for (size_t i = 0; i < kHeadlines.size(); ++i) {
    const auto& [words, kind] = standings.at(i);
    const std::string value = figure_cell(system.summary, kHeadlines.at(i));
    const std::string interval = interval_cell(system.summary, kHeadlines.at(i));
    if (words == "best") table_.bold.emplace(table_.grid.size(), cells.size());
    cells.insert(cells.end(), {value, interval, words.empty() ? "-" : words});
    html_ += fmt::format(
        R"(<td class="{}"><span class="value">{}</span> <span class="faint">{}</span> <span class="standing">{}</span></td>)",
        kind, value, interval == "-" ? "" : interval, escape_markup(words));
  }
  html_ += "</tr>\n";
  table_.grid.push_back(std::move(cells));
}

void Overview::add(const std::string& title, const EvalSet& eval_set, const std::vector<System>& systems,
                   const std::vector<Difference>& differences) {
  html_ += fmt::format(R"(<tr><th>{} <span class="faint">{} {}games</span></th><th>Macro-F1</th><th>Lie AUC</th></tr>)"
                       "\n",
                       escape_markup(title), eval_set.games.size(), eval_set.simulated ? "simulated " : "");
  for (size_t i = 0; i < systems.size(); ++i)
    add_row(title, systems[i],
            {standing_of(i, systems, kHeadlines[0], differences), standing_of(i, systems, kHeadlines[1], differences)});
  const std::vector<System> published = published_systems(eval_set.corpus);
  if (published.empty()) return;
  System best = std::ranges::max(published, {}, [](const System& system) { return mean_of(system, kHeadlines[0]); });
  best.sees = has_the_papers_lines(eval_set) ? "the paper's best" : "the paper's best, on other lines";
  add_row(title, best, {});
}

std::string Overview::html() const { return "<table id=\"overview\">\n" + html_ + "</table>\n"; }

}  // namespace miva
