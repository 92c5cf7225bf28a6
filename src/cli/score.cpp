#include <memory>

#include "cli/file_arguments.h"
#include "cli/system_arguments.h"
#include "cli/terminal.h"
#include "eval/file_score.h"
#include "infer/gold.h"
#include "report/tables.h"

namespace miva {
namespace {

struct ScoreArguments {
  std::string file;
  std::optional<std::string> data;
  std::optional<std::string> config;
  bool json = false;
  FileArguments files;
};

void print_score(const FileScore& scored) {
  const auto& [schema, summary, answered, rows, errors, unanswered, track, caveat] = scored;
  if (!caveat.empty()) say("{}\n", caveat);
  if (track == Track::kHindsight) say("These predictions were made in hindsight: they may draw on later lines.\n");
  if (track == Track::kOracle) say("These are an oracle's predictions: it was told what each speaker knew.\n");
  say("{} lines of {} games scored, {} of them unanswered and so wrong; {} without a gold label\n\n{}\n{}\n{}",
      summary.lines, summary.games, unanswered, rows - summary.lines, markdown_table(figures_table(summary)),
      markdown_table(confusion_table(summary, schema)), markdown_table(by_strategy_table(summary, schema)));
  if (unanswered > 0)
    say("\nBy the benchmark's convention, which leaves out what is unanswered:\n\n{}",
        markdown_table(figures_table(answered)));
}

void score(const ScoreArguments& arguments) {
  const std::string encoding = arguments.files.options().encoding;
  if (!arguments.data && !arguments.config) {
    const FileScore scored = score_file(arguments.file, encoding);
    return arguments.json ? print_result(json_text(score_json(scored))) : print_score(scored);
  }
  const SplitScores scores = score_file_on(arguments.file, gold_sets({arguments.data, arguments.config}), encoding);
  if (arguments.json) return print_result(json_text(score_json(scores)));
  for (const auto& [split, scored] : scores) {
    say("## {}\n\n", split);
    print_score(scored);
    say("\n");
  }
}

}  // namespace

void add_score(const Command& miva) {
  const auto arguments = std::make_shared<ScoreArguments>();
  const Command command = miva.add("score", "Score anyone's predictions CSV with the benchmark's metrics");
  command.required("FILE", arguments->file, "A predictions CSV");
  command.option("--data", arguments->data,
                 "The data folder that has the gold labels, for a file with game_id and line_id");
  command.option("--config", arguments->config, kGoldConfigHelp);
  command.flag("--json", arguments->json, "Print the benchmark's metrics JSON");
  arguments->files.add_encoding(command);
  command.action([arguments] { score(*arguments); });
}

}  // namespace miva
