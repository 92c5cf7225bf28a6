#include <algorithm>
#include <memory>

#include "cli/command.h"
#include "data/check.h"
#include "data/corpus.h"
#include "data/fetch.h"
#include "data/stats.h"
#include "game/replay.h"
#include "train/sources.h"

namespace miva {
namespace {

struct Arguments {
  std::string input;
  std::optional<std::string> data;
};

void print_stats(const fs::path& input) {
  const auto games = read_corpus(input, werewolf_schema());
  fmt::print("{} {}games, {} lines\n\n{}", games.size(), is_simulated_corpus(input) ? "simulated " : "",
             count_lines(games), markdown_table(strategy_table(games, werewolf_schema())));
}

void print_findings(const fs::path& input) {
  const auto games = read_corpus(input, werewolf_schema());
  size_t findings = 0;
  for (const Game& game : games) {
    std::vector<std::string> found = check_game(game, werewolf_schema());
    std::ranges::move(check_night(game), std::back_inserter(found));
    for (const std::string& finding : found) {
      fmt::print("{}: {}\n", game.id, finding);
      ++findings;
    }
  }
  fmt::print("{} findings in {} games of {} lines\n", findings, games.size(), count_lines(games));
}

}  // namespace

void add_data(const Command& miva) {
  constexpr const char* kInput = "A transcript, a split file, a folder of them, or a corpus such as mida/ego4d";
  const auto arguments = std::make_shared<Arguments>();
  const Command data = miva.add("data", "Download, count and check corpora");

  const Command fetch = data.add("fetch", "Download a public corpus");
  fetch.required("NAME", arguments->input, "benchmark (or its parts, mida and werewolf-among-us), or videos");
  fetch.option("--data", arguments->data, "Where to put it (default: $MIVA_DATA, or datasets)");
  fetch.action([arguments] { fetch_corpus(arguments->input, arguments->data.value_or(default_data_folder())); });

  const Command stats = data.add("stats", "Count lines by strategy and veracity, as in the paper's Table 1");
  stats.required("INPUT", arguments->input, kInput);
  stats.action([arguments] { print_stats(arguments->input); });

  const Command check = data.add("check", "List what is odd in a corpus");
  check.required("INPUT", arguments->input, kInput);
  check.action([arguments] { print_findings(arguments->input); });
}

}  // namespace miva
