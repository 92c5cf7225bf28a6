#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <memory>
#include <span>

#include "base/csv.h"
#include "base/text.h"
#include "cli/games.h"
#include "cli/system_arguments.h"
#include "cli/terminal.h"
#include "data/check.h"
#include "data/corpora/fetch.h"
#include "data/corpus.h"
#include "data/line_table.h"
#include "data/parts.h"
#include "data/seating.h"
#include "data/stats.h"
#include "data/timestamps.h"
#include "game/rules.h"
#include "infer/gold.h"
#include "runs/sources.h"

namespace miva {
namespace {

struct DataArguments {
  std::string input;
  std::optional<std::string> data;
  std::optional<std::string> config;
  std::vector<std::string> settings;
  std::string out;

  FileArguments files;

  CorpusOptions corpus() const { return read_config(config.value_or(""), files.settings()).corpus; }
  Schema schema() const { return find_schema(input, corpus(), Purpose::kLooking); }
  std::vector<Game> games(const Schema& found) const {
    std::vector<Game> read = read_marked_games(input, found);
    refuse_unused_speakers(read, files.options());
    return read;
  }
};

std::string name_some(std::span<const std::string> games) {
  constexpr size_t kMostNamed = 3;
  const std::string named = fmt::format("{}", fmt::join(games.first(std::min(games.size(), kMostNamed)), ", "));
  return games.size() > kMostNamed ? fmt::format("{} and {} more games", named, games.size() - kMostNamed) : named;
}

// As in "friday: 6 lines by Ana, Bram; 00:04 to 01:10; the first is "Who woke?""
std::string describe_game(const Game& game) {
  const std::vector<Line>& lines = game.table.lines;
  const auto time = [](const Line& line) { return line.seconds ? exact_timestamp(*line.seconds) : "no time"; };
  return fmt::format(
      "{}: {} lines by {}; {}; the first is {}", game.id, lines.size(),
      fmt::join(roster_of({.lines = lines}).players, ", "),
      lines.front().seconds || lines.back().seconds ? time(lines.front()) + " to " + time(lines.back()) : "no times",
      quote(lines.front().text));
}

void print_stats(const DataArguments& arguments) {
  const Schema schema = arguments.schema();
  const auto games = arguments.games(schema);
  say("{} {}games, {} lines\n\n{}", games.size(), is_simulated_corpus(arguments.input) ? "simulated " : "",
      count_lines(games), markdown_table(strategy_table(games, schema)));
}

void print_findings(const DataArguments& arguments) {
  Schema schema = arguments.schema();
  const auto games = arguments.games(schema);
  learn_from_games(games_not_for_test(games), options_for(arguments.input, arguments.corpus()), schema);
  note("the corpus has {}", schema_summary(schema));
  constexpr size_t kMostDescribed = 20;
  for (const Game& game : std::span(games).first(std::min(games.size(), kMostDescribed)))
    note("{}", describe_game(game));
  std::vector<std::string> findings;
  std::map<std::string, std::vector<std::string>> games_with;
  for (const Game& game : games) {
    std::vector<std::string> found = check_game(game, schema);
    if (const Rules* rules = find_rules(schema))
      std::ranges::move(rules->check_record(game), std::back_inserter(found));
    for (const std::string& finding : found) {
      if (!games_with.contains(finding)) findings.push_back(finding);
      games_with[finding].push_back(game.id);
    }
  }
  for (const std::string& finding : findings) say("{}: {}\n", name_some(games_with[finding]), finding);
  say("{} finding{} in {} games of {} lines\n", findings.size(), findings.size() == 1 ? "" : "s", games.size(),
      count_lines(games));
}

void export_lines(const DataArguments& arguments) {
  const OutputFile out(arguments.out, kLineTableFile);
  if (!out.is_stream() && !lower(arguments.out).ends_with(".csv")) refuse("--out {} must end in .csv", arguments.out);
  const Grid lines = exported_lines({arguments.data, arguments.config, arguments.settings});
  out.write(csv_text(lines));
  note("wrote {} lines to {}", lines.size() - 1, arguments.out);
}

}  // namespace

void add_data(const Command& miva) {
  constexpr const char* kConfigHelp = "A config whose corpus section describes INPUT";
  const auto arguments = std::make_shared<DataArguments>();
  const Command data = miva.add("data", "Download, export, count and check corpora");

  const Command fetch = data.add("fetch", "Download a public corpus");
  fetch.required("NAME", arguments->input, fetchable_names());
  fetch.option("--data", arguments->data, "Where to put it (default: $MIVA_DATA, or datasets)");
  fetch.action([arguments] { fetch_corpus(arguments->input, arguments->data.value_or(default_data_folder())); });

  const Command lines = data.add("export", "Write the very lines and labels that miva trains and tests on, as one CSV");
  lines.option("--data", arguments->data, "The data folder (default: $MIVA_DATA, or datasets)");
  lines.required("--out", arguments->out, "The CSV file to write");
  lines.option("--config", arguments->config, kGoldConfigHelp);
  lines.repeated("--set", arguments->settings,
                 "KEY=VALUE in place of the config's, such as data.source=diplomacy; repeatable");
  lines.action([arguments] { export_lines(*arguments); });

  const Command stats = data.add("stats", "Count lines by strategy and veracity, as in the paper's Table 1");
  stats.required("INPUT", arguments->input, kInputHelp);
  stats.option("--config", arguments->config, kConfigHelp);
  arguments->files.add_to(stats);
  stats.action([arguments] { print_stats(*arguments); });

  const Command check = data.add("check", "List what is odd in a corpus");
  check.required("INPUT", arguments->input, kInputHelp);
  check.option("--config", arguments->config, kConfigHelp);
  arguments->files.add_to(check);
  check.action([arguments] { print_findings(*arguments); });
}

}  // namespace miva
