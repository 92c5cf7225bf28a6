#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/schema.h"
#include "data/seating.h"

namespace miva {

inline bool has(const std::vector<int>& items, int item) { return std::ranges::count(items, item) > 0; }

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

std::vector<int> roles_named(const std::vector<Sentence>& sentences);  // in order, each once

constexpr int kPhraseBins = 1 << 15;

// A line's words and pairs of words, by their hashes, which lie below kPhraseBins. A name is an empty word.
std::map<int, std::string> hash_phrases(const std::vector<Sentence>& sentences);

}  // namespace miva
