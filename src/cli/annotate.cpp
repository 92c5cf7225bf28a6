#include <climits>
#include <memory>

#include "base/progress.h"
#include "base/text.h"
#include "cli/chat_arguments.h"
#include "cli/games.h"
#include "data/corpus.h"
#include "data/record.h"
#include "game/replay.h"
#include "infer/predictor.h"
#include "llm/annotation.h"
#include "llm/baseline.h"
#include "llm/review.h"

namespace miva {
namespace {

struct AnnotateArguments {
  std::string input;
  std::optional<std::string> out;
  std::optional<std::string> record;
  std::optional<std::string> oracle;
  std::optional<std::string> compare;
  int sample = 0;
  int seed = 1;
  bool json = false;
  ChatArguments chat;
};

std::vector<Game> read_games(const AnnotateArguments& arguments) {
  std::vector<Game> games = read_corpus(arguments.input, werewolf_schema());
  if (!arguments.record) return games;
  const Json json = read_json(*arguments.record);
  for (Game& game : games) {
    const std::string key = json.contains(game.id) ? game.id : record_key(game.id);
    if (games.size() > 1 &&
        (!json.contains(key) || (key != game.id && recording_of(game.id) != recording_of(games[0].id)))) {
      refuse("{} has no record under {}; with several games, put each under its name", *arguments.record, game.id);
    }
    read_record(json.contains(key) ? json[key] : json, *arguments.record, game);
  }
  return games;
}

std::vector<Prediction> ask_oracle(const std::string& run, const std::vector<Game>& games) {
  const Predictor predictor(run);
  if (!predictor.spec().options.is_oracle())
    refuse("{} is a public model, which cannot see the cards; train one with configs/oracle.json", run);
  return decide_all(predictor.predict(games), predictor.spec().thresholds);
}

void label(const AnnotateArguments& arguments, const std::vector<Game>& games, const fs::path& out) {
  require_records(games);
  for (const Game& game : games) {
    for (const std::string& name : unknown_targets(game))
      note("warning: {}: nightActions names {}, who is no player, so that action is not used", game.id, quote(name));
    if (game.secrets.held.empty()) continue;
    for (const std::string& finding : check_night(game)) note("warning: {}: {}", game.id, finding);
  }
  std::vector<Prediction> labels;
  if (arguments.oracle) {
    labels = ask_oracle(*arguments.oracle, games);
  } else {
    Chat chat(arguments.chat.options(), count_annotation_calls(games));
    labels = annotate_with_llm(games, Prompts(arguments.chat.prompts), chat);
    print_result(chat.account());
    if (arguments.chat.limits.dry_run) return;
    require_an_answer(labels);
    say("{}.\n", count_unanswered(labels));
  }
  const std::string labeller = arguments.chat.model.value_or("a miva model on the oracle track");
  print_result(write_annotations(games, labels, labeller, is_simulated_corpus(arguments.input), out));
}

void annotate(const AnnotateArguments& arguments) {
  const std::array chosen = {arguments.chat.model.has_value(), arguments.oracle.has_value(), arguments.sample > 0,
                             arguments.compare.has_value()};
  if (std::ranges::count(chosen, true) != 1)
    refuse("annotate takes one of --model NAME, --oracle RUN, --sample N and --compare OTHER");

  const std::vector<Game> games = read_games(arguments);
  if (arguments.compare) {
    const Agreement agreement = compare_labels(games, *arguments.compare);
    return print_result(arguments.json ? json_text(agreement_json(agreement)) : agreement_text(agreement));
  }
  const fs::path out = arguments.out.value_or("");
  if (!arguments.chat.limits.dry_run && (out.empty() || (fs::exists(out) && !fs::is_empty(out)))) {
    refuse("name a new {} with --out; labels are never replaced", arguments.sample > 0 ? "file" : "folder");
  }
  if (arguments.sample == 0) return label(arguments, games, out);
  write_file(out, review_sample(games, arguments.sample, arguments.seed));
  note("fill in the Truthfulness column of {}, and then give it to --compare", out.string());
}

}  // namespace

void add_annotate(const Command& miva) {
  const auto arguments = std::make_shared<AnnotateArguments>();
  const Command command =
      miva.add("annotate", "Label new games with a model that is told the cards, and review such labels");
  command.required("INPUT", arguments->input, kInputHelp);
  command.option("--out", arguments->out, "A new corpus folder; with --sample, a new CSV file");
  command.option("--record", arguments->record, "The game's record, if INPUT is not a corpus that has it");
  command.option("--oracle", arguments->oracle, "Label offline, with this oracle-track run in place of an LLM");
  command.option("--sample", arguments->sample, 0, INT_MAX, "Draw this many lines for a person to label");
  command.option("--seed", arguments->seed, 0, INT_MAX, "For drawing them");
  command.option("--compare", arguments->compare,
                 "Give the agreement and kappa with a filled-in sample or other labels");
  command.flag("--json", arguments->json, "Print that as JSON");
  arguments->chat.add_to(command);
  command.needs("--seed", "--sample");
  command.needs("--json", "--compare");
  command.excludes("--compare", "--out");
  command.excludes("--compare", "--record");
  command.action([arguments] { annotate(*arguments); });
}

}  // namespace miva
