#include "infer/transcripts.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/progress.h"
#include "base/text.h"
#include "data/corpus_schema.h"
#include "data/events.h"
#include "data/leaks.h"

namespace miva {

std::vector<Game> read_games_for(const ModelSpec& spec, const fs::path& input, const FileOptions& files,
                                 const ModalitySources& sources) {
  std::vector<Game> games = read_corpus_for(input, spec.schema, files);
  add_modalities_for(spec, games, input, sources);
  return games;
}

void add_modalities_for(const ModelSpec& spec, std::vector<Game>& games, const std::string& name,
                        const ModalitySources& sources) {
  add_modalities(games, name, sources, spec);
  std::set<std::string> unknown;
  for (const Game& game : games) {
    for (const Event& event : game.table.events) {
      if (!type_of(event, spec.schema)) unknown.insert(quote(event.kind));
    }
  }
  if (!spec.schema.events.empty() &&
      std::ranges::all_of(games, [](const Game& game) { return game.table.events.empty(); }))
    note("this model can also use events; add rows with an {} to let it", spec.schema.columns.event);
  if (!unknown.empty())
    note("this model was not trained on the events {}, and passes over them", fmt::join(unknown, ", "));
  if (!sources.video && video_settings_of(spec))
    note("this model can also use the {}; add --videos DIR to let it",
         fmt::join(spec.modalities_from(kFromVideo), " and the "));
  for (const std::string& modality : spec.modalities_from(kFromFiles)) {
    if (!sources.folders.contains(modality))
      note("this model can also use {0}; add --modality {0}=DIR to let it", modality);
  }
  for (const auto& [modality, folder] : sources.folders) {
    if (games_have(games, modality)) continue;
    refuse("{} has nothing for any of these lines; name each file after its game, as in {}.csv, and check its times",
           folder.string(), games.at(0).id);
  }
}

GamePredictions predict_games(const Predictor& predictor, const std::vector<Game>& games, bool argmax) {
  const ModelSpec& spec = predictor.spec();
  if (spec.lineage) {
    const SeenGames seen(*spec.lineage, SeenGames::kTrained);
    const auto count = std::ranges::count_if(games, [&](const Game& game) { return seen.find(game) != nullptr; });
    if (count > 0) note("{} of these {} games were trained on, so a score on them says little", count, games.size());
  }
  GamePredictions predictions;
  Progress progress("predicting");
  for (GameVerdicts& verdicts : predictor.judge(games, &progress)) {
    std::ranges::move(decide_all(verdicts.lines, argmax ? Thresholds() : spec.thresholds, spec.schema),
                      std::back_inserter(predictions.lines));
    predictions.players.push_back(std::move(verdicts.players.back()));
  }
  return predictions;
}

}  // namespace miva
