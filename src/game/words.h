#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/schema.h"
#include "data/seating.h"

namespace miva {

struct Word {
  std::string text;  // folded; "'m" and "n't" are words of their own, and a name is empty
  std::optional<int> seat;
  std::optional<int> role;
};

struct Sentence {
  std::vector<Word> words;  // commas included
  bool is_question = false;
};

std::vector<Sentence> split_sentences(const SeatedLine& line, const Schema& schema);

constexpr int kPhraseBins = 1 << 15;

// A line's words and pairs of words, each hashed to below kPhraseBins, and each once. All names hash alike.
std::vector<int> hash_phrases(const std::vector<Sentence>& sentences);

}  // namespace miva
