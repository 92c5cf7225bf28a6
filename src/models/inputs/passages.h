#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "models/inputs/inputs.h"
#include "models/inputs/line_tokens.h"
#include "models/inputs/state_tracker.h"
#include "models/model.h"

namespace miva {

// Consecutive lines of a game, for each half of the network. The facts are needed only once the tokens have been read.
struct GameLines {
  std::vector<LineTokens> tokens;
  std::vector<LineFacts> facts;
};

// All of a game, as far as the model's track allows it to know.
GameLines game_lines(const Game& game, const Model& model);

// Some of those lines, and how the network is to be shown them.
struct Passage {
  const GameLines* game = nullptr;
  size_t begin = 0;
  size_t end = 0;
  bool continues = false;          // the network's memory holds the lines before `begin`
  std::vector<int> seat_order;     // kSeats long; empty to keep the seats as they are
  std::set<std::string> left_out;  // modalities; one that has no mask is all zeros
};

TextInputs make_text_inputs(std::span<const Passage> passages, const Model& model, bool one_row = false);  // see `pack`
JudgeInputs make_judge_inputs(std::span<const Passage> passages, const ModelSpec& spec);
Inputs make_inputs(std::span<const Passage> passages, const Model& model);

}  // namespace miva
