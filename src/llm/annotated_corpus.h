#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "eval/predictions.h"

namespace miva {

struct Annotation {
  std::vector<Prediction> labels;  // following the games' lines
  std::string labeller;
  Json header;  // for corpus.json
};

// Writes a corpus into `folder` that is marked as model-labelled, with a list of the labels that conflict with the
// rules. The games' other columns are kept, and so is any label that they have, which a person may have corrected.
// `schema` is what they were read with. Returns what a user should be told.
std::string write_annotations(const std::vector<Game>& games, const Schema& schema, const Annotation& annotation,
                              const fs::path& folder);

// Where such a corpus has kept a label of its input, puts the model's own in its place. Other games stay as they are.
std::vector<Game> as_the_model_labelled(std::vector<Game> games, const Schema& schema);

}  // namespace miva
