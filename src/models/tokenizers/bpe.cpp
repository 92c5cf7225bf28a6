// RoBERTa's and ModernBERT's subwords: a word's characters are merged in pairs, in the order of a learned list.

#include <map>
#include <queue>
#include <unordered_map>

#include "base/text.h"
#include "models/tokenizers/steps.h"

namespace miva {
namespace {

struct BytePairEncoding {
  struct Merge {
    size_t rank = 0;
    int id = 0;  // of the merged token
  };

  // A word is a linked list of these, so that a long one takes n log n steps.
  struct Symbol {
    int id = 0;  // kMergedAway once it is a part of the one before
    int previous = 0;
    int next = 0;
  };
  static constexpr int kMergedAway = -1;

  std::unordered_map<std::string, int> ids;
  std::map<std::pair<int, int>, Merge> merges;

  // Of the symbol at `at` with the next; null if there is none.
  const Merge* merge_at(const std::vector<Symbol>& symbols, int at) const {
    if (at < 0 || symbols[at].next == std::ssize(symbols)) return nullptr;
    const auto found = merges.find({symbols[at].id, symbols[symbols[at].next].id});
    return found == merges.end() ? nullptr : &found->second;
  }

  void operator()(const std::string& word, Encoded& into) const {
    std::vector<Symbol> symbols;
    for (const Character& character : characters_of(word)) {
      const auto at = static_cast<int>(symbols.size());
      if (const auto found = ids.find(std::string(character.bytes)); found != ids.end())
        symbols.push_back({found->second, at - 1, at + 1});
    }
    using Candidate = std::pair<size_t, int>;  // the rank of a merge, and its place
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
    const auto consider = [&](int at) {
      if (const Merge* merge = merge_at(symbols, at)) candidates.emplace(merge->rank, at);
    };
    for (int at = 0; at < std::ssize(symbols); ++at) consider(at);

    while (!candidates.empty()) {
      const auto [rank, at] = candidates.top();
      candidates.pop();
      const Merge* merge = merge_at(symbols, at);
      if (merge == nullptr || merge->rank != rank) continue;  // another merge has taken one of the two
      Symbol& right = symbols[symbols[at].next];
      right.id = kMergedAway;
      symbols[at].id = merge->id;
      symbols[at].next = right.next;
      if (right.next < std::ssize(symbols)) symbols[right.next].previous = at;
      consider(symbols[at].previous);
      consider(at);
    }
    for (const Symbol& symbol : symbols) {
      if (symbol.id != kMergedAway) into.ids.push_back(symbol.id);
    }
  }
};

// Older files write a merge as "a b", and newer ones as ["a", "b"].
std::pair<std::string, std::string> parts_of_merge(const TokenizerJson& merge) {
  if (!merge.is_string()) return {merge.at(0), merge.at(1)};
  const std::string both = merge;
  const size_t space = both.find(' ');
  return {both.substr(0, space), both.substr(space + 1)};
}

}  // namespace

SubwordModel read_bpe(const TokenizerJson& json, const std::string& place) {
  for (const char* key :
       {"dropout", "continuing_subword_prefix", "end_of_word_suffix", "byte_fallback", "ignore_merges"}) {
    if (is_switched_on(json, key)) refuse_tokenizer(place, std::string("BPE with ") + key);
  }
  const TokenizerJson& vocabulary = json.at("vocab");
  BytePairEncoding model;
  int size = 0;
  for (const auto& [token, id] : vocabulary.items()) {
    model.ids[token] = id_of(id);
    size = std::max(size, id_of(id) + 1);
  }
  // A byte-level vocabulary has every character that can occur, so it never needs its unknown token.
  if (is_switched_on(json, "unk_token") && !model.ids.contains("Ġ"))
    refuse_tokenizer(place, "BPE that is not byte-level");
  for (size_t rank = 0; const TokenizerJson& merge : json.at("merges")) {
    const auto [left, right] = parts_of_merge(merge);
    model.merges[{id_of(vocabulary.at(left)), id_of(vocabulary.at(right))}] = {rank++,
                                                                               id_of(vocabulary.at(left + right))};
  }
  return {std::move(model), size};
}

}  // namespace miva
