#pragma once

#include "eval/predictions.h"
#include "llm/chat.h"
#include "llm/prompts.h"

namespace miva {

struct BaselineOptions {
  std::string setting = "text";  // or "frame", "three-frames", "face-cot" or "body-cot"
  bool history = true;
  bool probabilities = false;
  std::optional<fs::path> videos;
  int shots = 0;
  int seed = 1;
  std::vector<Game> examples;  // that the shots are drawn from

  int frames() const;        // refuses an unknown setting
  std::string sees() const;  // as in "text + 3 frames"
  std::string rule() const;  // as in "zero-shot"
};

// The paper's evaluation, in our own words: one question for each line, on the public track.
std::vector<Prediction> ask_baseline(const std::vector<Game>& games, const BaselineOptions& options,
                                     const Prompts& prompts, Chat& chat);

Json answer_schema(const BaselineOptions& options);  // a `response_format` that holds a server to the answer's form

Prediction read_answer(const ChatReply& reply, bool with_probabilities);

// As in "77 of 80 lines were answered; 1 refused, 0 cut off, 2 unparsable, 0 failed".
std::string count_unanswered(const std::vector<Prediction>& predictions);
void require_an_answer(const std::vector<Prediction>& predictions);

}  // namespace miva
