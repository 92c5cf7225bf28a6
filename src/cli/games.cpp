#include "cli/games.h"

#include "base/error.h"
#include "base/progress.h"
#include "data/corpus.h"
#include "train/sources.h"

namespace miva {

std::vector<Game> read_games_for(const ModelSpec& spec, const std::string& input, const VideoSource& video) {
  std::vector<Game> games = read_corpus(input, spec.schema);
  if (video) {
    add_video(games, input, video, spec);
  } else if (spec.video) {
    note("this model can also see the speaker; add --videos DIR to let it");
  }
  return games;
}

void refuse_to_replace(const std::string& out, const std::vector<Game>& games, const std::string& model) {
  const auto is = [&](const fs::path& file) {
    return fs::is_regular_file(out) && fs::exists(file) && fs::equivalent(out, file);
  };
  for (const Game& game : games) {
    if (is(game.source)) refuse("--out {} is one of the transcripts; choose another file", out);
  }
  const fs::path run = model;
  if (!model.empty() &&
      (is(run) || is(run / "weights.safetensors") || is(run / "model.json") || is(run / "tokenizer.model"))) {
    refuse("--out {} is the model; choose another file", out);
  }
}

}  // namespace miva
