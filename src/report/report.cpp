#include "report/report.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "data/corpus.h"
#include "eval/paired.h"
#include "report/overview.h"
#include "report/paper_tables.h"
#include "report/tables.h"
#include "report/viewer.h"

namespace miva {
namespace {

constexpr const char* kLegend =
    R"(<p class="faint">Beside each figure is its 95% interval, and after ± its deviation over seeds. A lie AUC of 0.5 is a coin. <i>Really
behind</i> means p under 0.05 in a paired test against the best, not corrected for the number of systems.</p>)";
constexpr const char* kNoEvidence =
    R"(<p class="faint">A guess at the bluffs in a game, and no evidence about anyone outside it.</p>)";

// `top` is the markup above the viewer.
std::string viewer_page(const char* title, const std::string& top, const Json& eval_sets) {
  const std::map<std::string, std::string> assets = {
#include "report_assets.inc"
  };
  // With no "<" in it, nothing that a player said can end the script element.
  const std::string data = replace_all(json_text(eval_sets, -1), "<", "\\u003c");
  return fmt::format(fmt::runtime(assets.at("page.html")), fmt::arg("version", MIVA_VERSION), fmt::arg("title", title),
                     fmt::arg("style", assets.at("report.css")), fmt::arg("top", top), fmt::arg("data", data),
                     fmt::arg("script", assets.at("elements.js") + assets.at("players.js") + assets.at("video.js") +
                                            assets.at("viewer.js")));
}

std::string report_caveat(const EvalSet& eval_set) {
  return eval_set.simulated ? "These games are simulated, so the figures say nothing about real players."
                            : caveat_of(eval_set);
}

bool is_test_set(const EvalSet& eval_set) { return !is_dev_name(eval_set.name) && labels_lines(eval_set); }

class Writer {
 public:
  explicit Writer(std::vector<std::string> columns) : columns_(std::move(columns)) {}

  void add(const EvalSet& eval_set, bool in_overview) {
    const std::vector<System> findings = findings_systems(eval_set);
    const bool has_lines = labels_lines(eval_set);
    if (has_lines || findings.empty()) data_.push_back(viewer_data(eval_set));
    if (!has_lines && findings.empty()) return;
    begin(eval_set.name + (eval_set.name == eval_set.corpus ? " test" : ""),
          eval_set.corpus.empty() ? "tables and charts" : "the paper's tables, and charts", /*is_open=*/!has_lines);
    html_ += fmt::format(
        "<p>{} {}games, {} lines. Figures are in percent, except AUC. In bold is the best of the comparable "
        "rows.</p>\n",
        eval_set.games.size(), eval_set.simulated ? "simulated " : "", count_lines(eval_set.games));
    const std::string caveat = report_caveat(eval_set);
    if (!caveat.empty() && in_overview && has_lines && eval_set.corpus.empty()) {
      caveats_.insert(caveat);
    } else if (!caveat.empty()) {
      html_ += fmt::format("<p class=\"warning\">{}</p>\n", caveat);
    }
    if (has_lines) add_lines(eval_set, in_overview);
    add(ranked_if_any(
        {"findings", "Claims, and players as of each game's end", findings_table(findings, eval_set.schema), 2}));
    add(ranked_if_any(
        {"suspicion", "The main suspects, after each quarter of the lines", suspicion_table(findings), 2}));
    html_ += "</details>\n";
  }

  void add(const std::vector<Curve>& curves) {
    if (curves.empty() || html_.empty()) return;
    begin("Training", "loss and dev score by epoch", /*is_open=*/false);
    html_ += "<div class=\"charts\">\n";
    chart("loss", training_chart(curves, &Curve::losses, "Loss of a training line"));
    chart("macro-f1", training_chart(curves, &Curve::scores, "Macro-F1 on dev"));
    html_ += "</div>\n</details>\n";
  }

  ReportPage finish() {
    std::string top;
    if (!overview_.is_empty()) {
      add_files(overview_.table());
      top = overview_.html() + kLegend;
      for (const std::string& text : caveats_) top += fmt::format("<p class=\"warning\">{}</p>\n", text);
    }
    for (const std::string& column : columns_) {
      if (titles_.empty()) refuse("--columns has no effect, since there are no labels and so no tables; leave it out");
      if (std::ranges::count(titles_, snake_case(column), snake_case) == 0)
        refuse("--columns has {}, which no table has; did you mean {}?", quote(column),
               quote(nearest(column, titles_)));
    }
    return {viewer_page("miva report", html_.empty() ? kNoEvidence : top + html_, data_), std::move(files_)};
  }

 private:
  static TitledTable ranked_if_any(TitledTable table) { return table.grid.empty() ? table : ranked(std::move(table)); }

  void add_lines(const EvalSet& eval_set, bool in_overview) {
    std::vector<System> rows = constant_systems(eval_set.games, eval_set.schema);
    std::vector<System> compared;  // one for each submission
    std::vector<System> ablations;
    for (const Submission& submission : eval_set.submissions) {
      const std::vector<System> systems = systems_of(submission, eval_set.games, eval_set.schema);
      rows.insert(rows.end(), systems.begin(), systems.end());
      std::ranges::move(ablations_of(submission, eval_set.games, eval_set.schema), std::back_inserter(ablations));
      compared.push_back(submission.argmax.empty() ? systems.front() : systems.back());
    }
    const std::vector<Difference> differences = differences_of(eval_set);
    if (in_overview) overview_.add(title_, eval_set, compared, differences);
    // The results come first, and Table 1, which only counts the lines, after them.
    std::vector<TitledTable> tables = paper_tables(eval_set, rows);
    std::ranges::stable_partition(tables, [](const TitledTable& table) { return table.name == "table-3"; });
    const auto counts =
        std::ranges::stable_partition(tables, [](const TitledTable& table) { return table.name != "table-1"; });
    tables.insert(counts.begin(),
                  {ranked_if_any({"by-strategy", "Veracity accuracy by strategy",
                                  accuracy_by_strategy_table(compared, eval_set.schema), kSystemColumns + 1}),
                   {"paired", "Paired tests, in which two systems are swapped game by game",
                    paired_table(eval_set, differences), 3},
                   {"modalities", "Each modality left out of the trained model",
                    veracity_table(ablations, /*with_track=*/true), kSystemColumns + 1}});
    for (const TitledTable& table : tables) add(table);
    for (size_t i = 0; i < compared.size(); ++i) compared[i].name = full_name(eval_set.submissions[i]);
    add_charts(eval_set, compared);
  }

  void add_charts(const EvalSet& eval_set, const std::vector<System>& systems) {
    html_ += "<h3>Accuracy by strategy (Figure 4), and calibration</h3>\n<div class=\"charts\">\n";
    chart("radar", radar_chart(systems, eval_set.schema));
    chart("calibration-lie", calibration_chart(eval_set, kLie));
    chart("calibration-truth", calibration_chart(eval_set, kTruth));
    html_ += "</div>\n<h3>Confusion</h3>\n<div class=\"charts\">\n";
    for (size_t i = 0; i < systems.size(); ++i) {
      chart(fmt::format("confusion-{}", i + 1), confusion_chart(systems[i], eval_set.schema),
            systems[i].name + (systems[i].summary.seeds > 1 ? ", all seeds together" : ""));
    }
    html_ += "</div>\n";
  }

  void begin(const std::string& title, const char* contents, bool is_open) {
    title_ = title;
    stem_ = file_stem(replace_all(snake_case(title), "_", "-"));
    if (const int times = ++stems_[stem_]; times > 1) stem_ += fmt::format("-{}", times);
    html_ += fmt::format("<details{}><summary><b>{}</b>: {}</summary>\n", is_open ? " open" : "", escape_markup(title),
                         contents);
  }

  void add(TitledTable table) {
    if (table.grid.size() < 2) return;
    html_ += fmt::format("<h3>{}</h3>\n<div class=\"scroll\">{}</div>\n", escape_markup(table.title),
                         html_table(table.grid, table.label_columns, table.bold));
    table.name = stem_ + "-" + table.name;
    // A paper gives its tables numbers of its own.
    table.title = title_ + ": " +
                  (table.title.starts_with("Table ") ? table.title.substr(table.title.find(". ") + 2) : table.title);
    add_files(table);
  }

  void add_files(const TitledTable& table) {
    titles_.insert(titles_.end(), table.grid[0].begin(), table.grid[0].end());
    add_table_files(table, columns_, files_);
  }

  void chart(const std::string& name, const std::string& svg, const std::string& caption = "") {
    if (svg.empty()) return;
    html_ += fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", svg, escape_markup(caption));
    files_[fmt::format("{}-{}.svg", stem_, name)] = svg;
  }

  std::vector<std::string> columns_;
  std::vector<std::string> titles_;  // of all tables' columns
  Overview overview_;
  std::set<std::string> caveats_;  // of the sets in it
  std::string html_;
  std::string title_;  // of the set in hand
  std::string stem_;
  std::map<std::string, int> stems_;
  std::map<std::string, std::string> files_;
  Json data_ = Json::array();
};

}  // namespace

ReportPage make_report(const std::vector<EvalSet>& eval_sets, const std::vector<Curve>& curves,
                       const std::string& columns) {
  std::vector<std::string> titles;
  for (const std::string_view title : split(columns, ",")) {
    if (!trim(title).empty()) titles.emplace_back(trim(title));
  }
  Writer writer(titles);
  const bool has_tests = std::ranges::any_of(eval_sets, is_test_set);
  for (const EvalSet& eval_set : eval_sets) writer.add(eval_set, /*in_overview=*/!has_tests || is_test_set(eval_set));
  writer.add(curves);
  return writer.finish();
}

std::string make_verdicts_page(const EvalSet& eval_set, const std::vector<Recordings>& recordings,
                               const fs::path& page) {
  Json data = viewer_data(eval_set);
  for (size_t game = 0; game < recordings.size(); ++game)
    data["games"][game]["video"] = video_data(eval_set.games[game].table, recordings[game], page);
  return viewer_page("miva verdicts", kNoEvidence, Json::array({data}));
}

}  // namespace miva
