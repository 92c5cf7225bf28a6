// BERT's subwords: the longest piece that the word starts with, and so on with the rest.

#include <unordered_map>

#include "base/unicode.h"
#include "models/tokenizers/steps.h"

namespace miva {
namespace {

struct WordPiece {
  std::unordered_map<std::string, int> ids;
  std::string prefix;  // of a piece that goes on from another
  size_t longest_word = 0;
  int unknown = 0;

  // Empty if some part of the word has no piece.
  std::vector<int> pieces_of(const std::string& word) const {
    std::vector<size_t> bounds = {0};
    for (const Character& character : characters_of(word)) bounds.push_back(bounds.back() + character.bytes.size());
    const size_t length = bounds.size() - 1;
    if (length > longest_word) return {};
    std::vector<int> pieces;
    for (size_t start = 0, end = length; start < length;) {
      if (end == start) return {};
      const auto found = ids.find((start > 0 ? prefix : "") + word.substr(bounds[start], bounds[end] - bounds[start]));
      if (found == ids.end()) {
        --end;
        continue;
      }
      pieces.push_back(found->second);
      start = end;
      end = length;
    }
    return pieces;
  }

  void operator()(const std::string& word, Encoded& into) const {
    std::vector<int> pieces = pieces_of(word);
    if (pieces.empty()) {
      pieces = {unknown};
      into.unknown_letters += count_letters(word);
    }
    into.ids.insert(into.ids.end(), pieces.begin(), pieces.end());
  }
};

}  // namespace

SubwordModel read_wordpiece(const TokenizerJson& json) {
  const TokenizerJson& vocabulary = json.at("vocab");
  WordPiece model{.prefix = json.at("continuing_subword_prefix"),
                  .longest_word = json.at("max_input_chars_per_word"),
                  .unknown = id_of(vocabulary.at(json.at("unk_token").get<std::string>()))};
  int size = 0;
  for (const auto& [piece, id] : vocabulary.items()) {
    model.ids[piece] = id_of(id);
    size = std::max(size, id_of(id) + 1);
  }
  return {std::move(model), size};
}

}  // namespace miva
