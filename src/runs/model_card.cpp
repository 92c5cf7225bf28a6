#include "runs/model_card.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/grid.h"
#include "base/text.h"
#include "data/corpora/named_corpus.h"
#include "data/corpus.h"

namespace miva {
namespace {

constexpr const char* kCard = R"(<!-- miva-model-card, version 1 -->
# Model card: {name}

A model that looks for lies in the talk of a social deduction game, trained with miva.

- **Track:** {track}
- **Network:** {network}
- **Inputs:** {inputs}. Players' names are masked.
- **Outputs:** {outputs}.

## Use

It is for research on games. **Do not use it to judge real people outside one**: it has learned what bluffs look like
among a few players, and its verdicts are no evidence about anyone.

`miva predict THIS_FOLDER game.csv --out predictions.csv` runs it.

## Training data

{corpus}

It learned from {train}. Another {dev} chose its epoch, thresholds and calibration. The seed was {seed}.{players}{parent}
`config.json` has every setting, and `provenance.json` lists the games, with any further corpora that were added.

## Figures on dev

Dev took part in those choices, so these flatter the model. `miva eval THIS_FOLDER` scores the test games, with intervals.

{figures})";

// A user's words, which Markdown must leave alone.
std::string as_code(const std::string& text) {
  return "`" + replace_all(replace_all(printable(text), "`", "'"), "\n", " ") + "`";
}

std::string games_in_words(const std::vector<Game>& games) {
  const auto labelled = std::ranges::count_if(labels_of(games), [](const Label& label) { return label != Label(); });
  if (labelled == 0) return fmt::format("{} games ({} lines)", games.size(), count_lines(games));
  return fmt::format("{} labelled lines of {} games", labelled, games.size());
}

const char* track_in_words(Track track) {
  if (track == Track::kPublic) return "public. It knows only what someone at the table knows when a line ends.";
  return track == Track::kOracle
             ? "oracle. It is told what each speaker knew, so do not compare it with public systems."
             : "hindsight. It knows the whole discussion, so do not compare it with public systems.";
}

std::string network_in_words(const Config& config, const ModelSpec& spec, bool has_parent) {
  if (spec.options.linear) return "logistic regressions, with no encoder.";
  const std::string origin =
      config.encoder.name.empty() ? "trained from scratch" : "from " + as_code(config.encoder.name);
  return fmt::format("a {} encoder of {} layers, {}; fusion by {} and history by {}; claims from the {}.",
                     as_code(spec.encoder.family), spec.encoder.layers,
                     has_parent ? "taken from an earlier run" : origin, as_code(spec.fusion.name),
                     as_code(spec.history.name), claim_source_names().at(static_cast<size_t>(spec.claims)));
}

std::string outputs_in_words(const ModelSpec& spec) {
  const auto listed = [](std::vector<std::string> names) {
    std::ranges::transform(names, names.begin(), as_code);
    return one_of(names);
  };
  std::vector<std::string> outputs;
  if (spec.judges_lines) outputs.push_back("for each line, " + listed(spec.schema.classes));
  if (spec.judges_lines && !spec.schema.strategies.empty())
    outputs.push_back(fmt::format("which of {} strategies it uses", spec.schema.strategies.size()));
  if (!spec.player_features.empty()) outputs.push_back("for each player, " + listed(spec.schema.teams));
  return fmt::format("{}", fmt::join(outputs, "; "));
}

std::string corpus_in_words(const Config& config, const Splits& splits) {
  if (splits.simulated) return "Simulated games, so its figures say nothing about real players.";
  const NamedCorpus* corpus = find_corpus(config.data.source);
  if (corpus == nullptr)
    return "Games of your own. Before you share the model, say here where they are from, who labelled them, and "
           "whether the players agreed.";
  std::string words = fmt::format("{}, by {}. Licence: {}.", corpus->title, corpus->credit, corpus->licence);
  if (corpus->name == "benchmark")
    words +=
        " The veracity and claims of the training games are model-labelled. **The benchmark's authors ask that no "
        "classifier trained on it be released.**";
  return words;
}

std::string dev_figures_table(const Json& figures) {
  Grid grid = {{"Figure", "With tuned thresholds"}};
  for (const auto& [title, name] : {std::pair<const char*, std::string>{"Macro-F1", "veracity.macro_f1"},
                                    {"Lie F1", "veracity.lie_f1"},
                                    {"Lie AUC (0.5 is a coin)", "veracity.lie_auc"},
                                    {"Strategy F1", "strategy.avg_f1"},
                                    {"Player AUC", "players.auc"}}) {
    if (figures.contains(name))
      grid.push_back({title, fmt::format("{:.{}f}", figures[name].get<double>(), name.ends_with("auc") ? 3 : 1)});
  }
  return markdown_table(grid);
}

}  // namespace

std::string model_card(const Config& config, const ModelSpec& spec, const Splits& splits, const Json& summary) {
  std::vector<std::string> inputs = {"the words"};
  for (const Modality& modality : spec.modalities) {
    if (modality.is_used()) inputs.push_back(as_code(modality.name));
  }
  const auto inherited = std::ranges::count_if(spec.lineage.value_or(Lineage()), &SeenGame::inherited);
  return fmt::format(
      kCard, fmt::arg("name", as_code(config.name)), fmt::arg("track", track_in_words(spec.options.track)),
      fmt::arg("network", network_in_words(config, spec, inherited > 0)), fmt::arg("inputs", fmt::join(inputs, ", ")),
      fmt::arg("outputs", outputs_in_words(spec)), fmt::arg("corpus", corpus_in_words(config, splits)),
      fmt::arg("train", games_in_words(splits.train)), fmt::arg("dev", games_in_words(splits.dev)),
      fmt::arg("seed", config.seed),
      fmt::arg("players",
               splits.by_player
                   ? "\nThe split is by player: a game is in several parts, each with the labels of its own speakers."
                   : ""),
      fmt::arg("parent",
               inherited == 0
                   ? ""
                   : fmt::format("\nIt started from a model that had seen {} games, to whose terms it is subject too.",
                                 inherited)),
      fmt::arg("figures", dev_figures_table(summary.at("best").at("dev_tuned"))));
}

}  // namespace miva
