#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "data/game.h"
#include "data/schema.h"

namespace miva {

// The files of a corpus that their names, or their folder's, put in one split.
struct Part {
  std::string split;  // "train", "dev" or "test"; empty in a corpus whose names say nothing
  std::vector<fs::path> files;
};

// A name says so if it is, or has as one of its words, train, dev (or val or validation) or test. Where some names do,
// the other files are for training, unless there is a `train` itself: then they are passed over.
std::vector<Part> find_parts(const fs::path& input, const Schema& schema);

// All of a corpus's games, each with the split that its file's name or its split column gives it. Refuses the two if
// they disagree.
std::vector<Game> read_marked_games(const fs::path& input, const Schema& schema);

}  // namespace miva
