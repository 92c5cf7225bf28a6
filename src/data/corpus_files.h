#pragma once

#include <vector>

#include "base/files.h"
#include "data/schema.h"

namespace miva {

// The transcripts and split files in `folder`, in whatever formats, by name. Predictions are not among them.
std::vector<fs::path> game_files(const fs::path& folder, const Schema& schema);

// `input` itself, or those of its labels/ folder, or else its own. Refuses a folder without any.
std::vector<fs::path> corpus_files(const fs::path& input, const Schema& schema);

// Tells the user what else lies among the files that were read.
void note_skipped_files(const fs::path& input, const std::vector<fs::path>& read);

}  // namespace miva
