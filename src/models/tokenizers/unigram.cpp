// T5's and XLM-R's subwords: of all the ways to cut a word into pieces, the one with the highest score.

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/unicode.h"
#include "models/tokenizers/steps.h"

namespace miva {
namespace {

struct Unigram {
  struct Piece {
    int id = 0;
    double score = 0;
  };

  // The best way to cut the word up to some byte.
  struct Path {
    double score = -INFINITY;
    size_t last_start = 0;
    int last_id = 0;
  };

  std::unordered_map<std::string, Piece> pieces;
  size_t longest_piece = 0;  // bytes
  Piece unknown;

  std::vector<Path> best_paths(const std::string& word) const {
    std::vector<Path> best(word.size() + 1);
    best[0].score = 0;
    for (size_t start = 0; start < word.size(); start = next_character(word, start)) {
      const auto extend = [&](size_t end, const Piece& piece) {
        const double score = best[start].score + piece.score;
        if (score > best[end].score) best[end] = {score, start, piece.id};
      };
      const size_t first_end = next_character(word, start);
      if (!pieces.contains(word.substr(start, first_end - start))) extend(first_end, unknown);
      for (size_t end = start; end < word.size() && end - start < longest_piece;) {
        end = next_character(word, end);
        if (const auto found = pieces.find(word.substr(start, end - start)); found != pieces.end())
          extend(end, found->second);
      }
    }
    return best;
  }

  void operator()(const std::string& word, Encoded& into) const {
    const std::vector<Path> best = best_paths(word);
    std::vector<int> backwards;
    for (size_t end = word.size(); end > 0; end = best[end].last_start) {
      const auto& [score, start, id] = best[end];
      if (id == unknown.id) into.unknown_letters += count_letters(word.substr(start, end - start));
      const bool joins_unknown_run = id == unknown.id && !backwards.empty() && backwards.back() == id;
      if (!joins_unknown_run) backwards.push_back(id);
    }
    into.ids.insert(into.ids.end(), backwards.rbegin(), backwards.rend());
  }
};

}  // namespace

SubwordModel read_unigram(const TokenizerJson& json, const std::string& place) {
  if (is_switched_on(json, "byte_fallback")) refuse_tokenizer(place, "Unigram with byte_fallback");
  Unigram model;
  int size = 0;
  double lowest = INFINITY;
  for (const TokenizerJson& entry : json.at("vocab")) {
    const std::string piece = entry.at(0);
    const double score = entry.at(1);
    model.pieces[piece] = {size++, score};
    model.longest_piece = std::max(model.longest_piece, piece.size());
    lowest = std::min(lowest, score);
  }
  constexpr double kUnknownPenalty = 10;  // SentencePiece's
  model.unknown = {id_of(json.at("unk_id")), lowest - kUnknownPenalty};
  size = std::max(size, model.unknown.id + 1);
  return {std::move(model), size};
}

}  // namespace miva
