#include "runs/sources.h"

#include <ranges>

#include "base/progress.h"
#include "data/claims_file.h"
#include "data/corpora/fetch.h"
#include "data/corpora/named_corpus.h"
#include "data/corpora/protocol.h"
#include "data/corpus.h"
#include "data/events.h"
#include "data/fingerprints.h"
#include "data/parts.h"
#include "data/player_splits.h"
#include "game/rules.h"
#include "media/extract.h"
#include "models/encoders/pretrained.h"
#include "runs/more_games.h"

namespace miva {
namespace {

void drop_teams_and_events(Game& game) {
  game.table.events.clear();
  game.secrets.teams.clear();
  game.secrets.roles.clear();
}

// Its folder inside the data folder; or that itself, if it is the corpus's own.
fs::path folder_of(const NamedCorpus& corpus, const fs::path& data) {
  const std::vector<PublishedFile> files = corpus.files();
  const fs::path folder = fs::exists(data / fs::path(files.front().path).filename()) ? data : data / corpus.name;
  for (const PublishedFile& file : files) {
    const fs::path path = folder / fs::path(file.path).filename();
    if (fs::exists(path)) continue;
    refuse(
        "{} is missing; run `miva data fetch {} --data {}`, or point --data at a folder that has it. For games of your "
        "own, add --set data.source=folder",
        path.string(), corpus.name, data.string());
  }
  return folder;
}

// The games of the first --data, or of the simulator, which are still to be split.
struct FirstCorpus {
  std::vector<Game> games;
  Schema schema;
  CorpusOptions said;
  std::string place;
  bool simulated = false;
};

FirstCorpus read_first_corpus(const Config& config, const std::optional<fs::path>& data, const RunContext& context) {
  if (!data)
    return {default_rules().simulate(config.data.simulation), default_rules().schema, {}, "the simulation", true};
  const NamedCorpus* named = find_corpus(config.data.source);
  const fs::path folder = named != nullptr ? folder_of(*named, *data) : *data;
  CorpusOptions options = config.corpus;
  options.files.earlier_games = context.earlier_games;
  if (named != nullptr && !options.numbers && config.model.state) options.numbers = named->numbers;
  FirstCorpus corpus{
      .schema = context.schema ? schema_beside(folder, *context.schema, options) : find_schema(folder, options),
      .said = options_for(folder, options),
      .place = folder.string(),
      .simulated = is_simulated_corpus(folder) || is_simulated_corpus(folder / "train")};
  corpus.games = read_marked_games(folder, corpus.schema);
  refuse_unused_speakers(corpus.games, options.files);
  for (Game& game : corpus.games) {
    if (!context.reads_teams_and_events) drop_teams_and_events(game);
    if (named != nullptr && named->is_cross_validated) game.split = "train";
  }
  return corpus;
}

Splits read_source(const Config& config, const std::optional<fs::path>& data, const RunContext& context) {
  const DataOptions& options = config.data;
  const bool is_benchmark = data && options.source == "benchmark";
  FirstCorpus first =
      is_benchmark ? FirstCorpus{.schema = default_rules().schema} : read_first_corpus(config, data, context);
  Splits splits = is_benchmark ? read_protocol(*data, options.shared_recordings) : Splits();

  Schema schema = first.schema;
  const bool draws_players = options.split_by == "player" && options.folds == 0;
  for (auto* games : {&splits.train, &splits.dev})
    std::erase_if(*games, [&](const Game& game) {
      return options.train_on != "both" && protocol_part(game) != options.train_on;
    });
  if (is_benchmark && draws_players) hold_out_players(splits, options.split_seed, "the benchmark");
  std::vector<std::vector<Game>> more;
  std::vector<const Game*> shown = games_not_for_test(first.games);
  for (const fs::path& folder : context.more_data) {
    std::ranges::copy(games_not_for_test(more.emplace_back(read_more_games(folder, config.corpus, schema))),
                      std::back_inserter(shown));
  }
  // The benchmark's teams and claims go by its own roles, which further games must not change.
  if (is_benchmark) learn_events(shown, schema);
  if (!is_benchmark && !context.schema) learn_from_games(shown, first.said, schema);

  if (!is_benchmark) {
    if (data) label_claims(first.place, schema, first.games);
    SplitPlan plan{static_cast<uint64_t>(options.split_seed), draws_players, context.seen, context.drawn,
                   context.earlier_games ? TextVersion::kAscii : TextVersion::kUnicode};
    for (const Game& game : more | std::views::join) plan.added.insert(game.id);
    splits = assign_splits(std::move(first.games), plan, first.place);
  }
  for (size_t i = 0; i < more.size(); ++i) add_more_games(std::move(more[i]), context.more_data[i], splits);
  splits.schema = schema;
  splits.simulated = first.simulated;
  return splits;
}

void drop_unwanted(const ModelConfig& options, std::vector<Game>& games) {
  for (Game& game : games) {
    for (Line& line : game.table.lines) {
      if (!options.face) line.modalities.erase(kFace);
      if (!options.body) line.modalities.erase(kBody);
    }
  }
}

}  // namespace

fs::path default_data_folder() { return environment("MIVA_DATA").value_or("datasets"); }

std::optional<fs::path> data_folder(const Config& config, const std::optional<fs::path>& given) {
  if (given || config.data.source == "simulated") return given;
  if (config.data.source == "folder") refuse("data.source is \"folder\"; name the folder with --data");
  return default_data_folder();
}

void download_for(Config config, const std::optional<fs::path>& data, bool video) {
  const std::string& source = config.data.source;
  if (find_corpus(source) != nullptr)
    fetch_corpus(config.data.needs_video && source == "benchmark" ? "videos" : source,
                 data.value_or(default_data_folder()));
  if (!config.encoder.name.empty() && !config.model.linear) load_pretrained(config.encoder.name);
  if (video || config.data.needs_video) fetch_video_models(config.video);
}

Splits load_splits(const Config& config, const std::optional<fs::path>& folder, const RunContext& context) {
  Splits splits = read_source(config, folder, context);
  const DataOptions& data = config.data;
  const bool folds_players = data.folds > 0 && data.split_by == "player";
  if (folds_players || data.train_share < 1)
    splits.pool = games_fingerprint(splits.train) + games_fingerprint(splits.dev);
  if (folds_players) {
    refold_by_player(splits, data.folds, data.fold);
  } else if (data.folds > 0) {
    refold(splits, data.folds, data.fold);
    if (!context.chooses_on_fold) set_fold_aside(splits);
  }
  if (data.train_share < 1 && context.drawn.empty()) keep_training_share(splits, data.train_share, config.seed);
  if (data.train_share < 1 && !context.drawn.empty())
    std::erase_if(splits.train,
                  [&](const Game& game) { return std::ranges::count(context.drawn.at("train"), game.id) == 0; });
  drop_unwanted(config.model, splits.fold);
  drop_unwanted(config.model, splits.train);
  drop_unwanted(config.model, splits.dev);
  for (TestSet& test : splits.tests) drop_unwanted(config.model, test.games);
  return splits;
}

}  // namespace miva
