#include "cli/games.h"

#include "base/error.h"
#include "base/progress.h"
#include "data/corpus.h"
#include "runs/sources.h"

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

}  // namespace miva
