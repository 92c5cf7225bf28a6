#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "data/claims_file.h"
#include "data/game.h"

namespace miva {

// One line of labels.jsonl or second-labels.jsonl: our model-made veracity labels for a training game. See
// data/veracity/README.md.
struct GameVeracity {
  std::string game;
  std::string corpus;
  std::string split;
  size_t lines = 0;
  std::vector<int> truths;  // Rec_Ids
  std::vector<int> lies;
  std::vector<int> unknown;
  std::string place;
};

// `data`/veracity/labels.jsonl if it is there, and otherwise the labels that are compiled in.
std::vector<GameVeracity> read_veracity(const fs::path& data);

// The second pass and the claims, likewise. The compiled-in ones go only with our own labels.jsonl.
std::vector<GameVeracity> read_second_veracity(const fs::path& data);
ClaimsFile read_labelled_claims(const fs::path& data);

// Refuses a game whose lines are not those that were labelled.
void apply_veracity(const GameVeracity& veracity, Game& game, std::optional<int> Label::* pass = &Label::veracity);

}  // namespace miva
