#include <climits>
#include <memory>

#include "base/progress.h"
#include "cli/chat_arguments.h"
#include "cli/games.h"
#include "data/corpora/protocol.h"
#include "data/corpora/test_games.h"
#include "data/parts.h"
#include "eval/eval_set.h"
#include "eval/submitted_files.h"
#include "game/rules.h"
#include "llm/baseline.h"
#include "report/tables.h"
#include "runs/sources.h"

namespace miva {
namespace {

struct LlmArguments {
  std::string input;
  std::optional<std::string> out;
  std::optional<std::string> setting;
  std::optional<std::string> videos;
  std::optional<std::string> data;
  bool no_history = false;
  bool structured = false;
  FileArguments files;
  BaselineOptions baseline;
  ChatArguments chat;
};

std::vector<Game> training_games(const fs::path& data) {
  if (fs::exists(data / "mida") || !fs::exists(data)) return read_protocol(data, /*shared_recordings=*/false).train;
  std::vector<Game> games =
      marked_for_training(read_marked_games(data, schema_beside(data, default_rules().schema, {})));
  refuse_test_games(games);
  return games;
}

void run_baseline(const LlmArguments& arguments) {
  const Schema& schema = default_rules().schema;
  const auto games = read_corpus_for(arguments.input, schema, arguments.files.options());
  BaselineOptions baseline = arguments.baseline;
  baseline.setting = arguments.setting.value_or("text");
  baseline.history = !arguments.no_history;
  baseline.videos = arguments.videos;
  if (baseline.shots > 0) baseline.examples = training_games(arguments.data.value_or(default_data_folder()));
  ChatOptions options = arguments.chat.options();
  if (arguments.structured) options.extra["response_format"] = answer_schema(baseline);
  if (!options.dry_run && !arguments.out) refuse("name the CSV file to write with --out");
  std::optional<PredictionsOutput> out;
  if (arguments.out) out.emplace(*arguments.out, games);
  const auto tell = out && out->is_stream() ? print_note : print_result;  // not into the middle of the CSV

  Chat chat(options, count_lines(games));
  const std::vector<Prediction> predictions = ask_baseline(games, baseline, Prompts(arguments.chat.prompts), chat);
  tell(chat.account());
  if (options.dry_run || !out) return;
  require_an_answer(predictions);
  const Submission submission{
      .name = options.model, .rule = baseline.rule(), .sees = baseline.sees(), .seeds = {predictions}};
  out->write(games, submission, schema);
  tell(fmt::format("{}.\nThe prompts are not those of the paper's authors, so figures may differ from theirs.\n",
                   count_unanswered(predictions)));
  const Grid table = veracity_table(systems_of(submission, games, schema));
  if (table.size() > 1) tell("\n" + markdown_table(table, kSystemColumns));
}

}  // namespace

void add_llm(const Command& miva) {
  const auto arguments = std::make_shared<LlmArguments>();
  const Command command =
      miva.add("llm", "Run the paper's MLLM evaluation, with our own prompts, against a chat endpoint");
  command.required("INPUT", arguments->input, kInputHelp);
  command.option("--out", arguments->out, "The predictions CSV to write");
  command.option("--setting", arguments->setting, "text (the default), frame, three-frames, face-cot or body-cot");
  command.option("--videos", arguments->videos, "The folder of the games' videos or frames");
  command.flag("--no-history", arguments->no_history, "Show only the line itself");
  command.option("--shots", arguments->baseline.shots, 0, 1000, "Labelled lines of the training games to show");
  command.option("--data", arguments->data,
                 "Where those are: the benchmark's data folder (default: $MIVA_DATA), or a corpus");
  command.option("--seed", arguments->baseline.seed, 0, INT_MAX, "For drawing them");
  command.flag("--probabilities", arguments->baseline.probabilities, "Ask for probabilities too, which give a lie AUC");
  command.flag("--structured", arguments->structured, "Have the server hold the answer to a JSON schema");
  arguments->files.add_to(command);
  arguments->chat.add_to(command);
  command.needs("--data", "--shots");
  command.needs("--seed", "--shots");
  command.action([arguments] { run_baseline(*arguments); });
}

}  // namespace miva
