#include "game/words.h"

#include <set>

#include "base/random.h"
#include "base/text.h"

namespace miva {
namespace {

void add_word(std::string_view text, const Schema& schema, std::vector<Word>& words) {
  if (text.empty()) return;
  if (!words.empty() && !words.back().text.empty()) {
    if (const auto role = schema.role_named(words.back().text + " " + std::string(text))) {
      words.back() = {.text = lower(schema.roles[*role].name), .role = role};
      return;
    }
  }
  words.push_back({.text = std::string(text), .role = schema.role_named(text)});
}

void add_contraction(std::string_view text, const Schema& schema, std::vector<Word>& words) {
  const size_t cut = text.ends_with("n't") ? text.size() - 3 : std::min(text.find('\''), text.size());
  add_word(text.substr(0, cut), schema, words);
  add_word(text.substr(cut), schema, words);
}

void add_text(std::string_view text, const Schema& schema, std::vector<Sentence>& sentences) {
  for (size_t at = 0; at < text.size();) {
    size_t end = at;
    while (in_word(text, end) || (end < text.size() && text[end] == '\'' && in_word(text, end + 1))) ++end;
    Sentence& sentence = sentences.back();
    if (end > at) {
      add_contraction(text.substr(at, end - at), schema, sentence.words);
    } else if (text[at] == ',') {
      sentence.words.push_back({.text = ","});
    } else if (std::string_view(".?!;").find(text[at]) != std::string_view::npos && !sentence.words.empty()) {
      sentence.is_question = text[at] == '?';
      sentences.emplace_back();
    }
    at = std::max(end, at + 1);
  }
}

}  // namespace

std::vector<Sentence> split_sentences(const SeatedLine& line, const Schema& schema) {
  std::vector<Sentence> sentences(1);
  for (const Segment& segment : line.segments) {
    if (segment.seat) sentences.back().words.push_back({.seat = segment.seat});
    add_text(lower(segment.text), schema, sentences);
  }
  if (sentences.back().words.empty()) sentences.pop_back();
  return sentences;
}

std::vector<int> hash_phrases(const std::vector<Sentence>& sentences) {
  std::vector<std::string> words;
  for (const Sentence& sentence : sentences) {
    for (const Word& word : sentence.words) {
      const bool is_clitic = !words.empty() && (word.text.starts_with('\'') || word.text == "n't");
      if (is_clitic) words.back() += word.text;
      if (!is_clitic && word.text != ",") words.push_back(word.text);
    }
  }
  std::set<int> bins;
  const auto add = [&](const std::string& phrase) {
    bins.insert(static_cast<int>(Random{fingerprint(phrase)}.below(kPhraseBins)));
  };
  for (size_t i = 0; i < words.size(); ++i) {
    add(words[i]);
    if (i > 0) add(words[i - 1] + " " + words[i]);
  }
  return {bins.begin(), bins.end()};
}

}  // namespace miva
