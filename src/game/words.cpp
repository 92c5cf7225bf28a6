#include "game/words.h"

#include "base/random.h"
#include "base/text.h"
#include "base/unicode.h"

namespace miva {
namespace {

void add_word(std::string_view text, const Schema& schema, std::vector<Word>& words) {
  if (text.empty()) return;
  if (!words.empty() && !words.back().text.empty()) {
    auto role = schema.role_named(words.back().text + " " + std::string(text));
    // ICU's dictionary may cut a Chinese role's name in two.
    if (!role && schema.text_version != TextVersion::kAscii && !starts_in_lower_case(text))
      role = schema.role_named(words.back().text + std::string(text));
    if (role) {
      words.back() = {.text = fold_case(schema.roles[*role].name, schema.text_version), .role = role};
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

void add_punctuation(std::string_view marks, std::vector<Sentence>& sentences) {
  for (const char mark : marks) {
    Sentence& sentence = sentences.back();
    if (mark == ',') sentence.words.push_back({.text = ","});
    if (std::string_view(".?!;").find(mark) == std::string_view::npos || sentence.words.empty()) continue;
    sentence.is_question = mark == '?';
    sentences.emplace_back();
  }
}

void add_text(std::string_view said, const Schema& schema, std::vector<Sentence>& sentences) {
  std::string text = fold_case(said, schema.text_version);
  if (schema.text_version != TextVersion::kAscii) text = replace_all(text, "。", ".");  // folding gives the others
  std::string_view rest = text;
  for (const std::string_view word : find_words(text, schema.text_version)) {
    const size_t start = word.data() - rest.data();
    add_punctuation(rest.substr(0, start), sentences);
    add_contraction(word, schema, sentences.back().words);
    rest.remove_prefix(start + word.size());
  }
  add_punctuation(rest, sentences);
}

}  // namespace

std::vector<Sentence> split_sentences(const SeatedLine& line, const Schema& schema) {
  std::vector<Sentence> sentences(1);
  for (const Segment& segment : line.segments) {
    if (segment.seat) sentences.back().words.push_back({.seat = segment.seat});
    add_text(segment.text, schema, sentences);
  }
  if (sentences.back().words.empty()) sentences.pop_back();
  return sentences;
}

std::vector<int> roles_named(const std::vector<Sentence>& sentences) {
  std::vector<int> roles;
  for (const Sentence& sentence : sentences) {
    for (const Word& word : sentence.words) {
      if (word.role && !has(roles, *word.role)) roles.push_back(*word.role);
    }
  }
  return roles;
}

std::map<int, std::string> hash_phrases(const std::vector<Sentence>& sentences) {
  std::vector<std::string> words;
  for (const Sentence& sentence : sentences) {
    for (const Word& word : sentence.words) {
      const bool is_clitic = !words.empty() && (word.text.starts_with('\'') || word.text == "n't");
      if (is_clitic) words.back() += word.text;
      if (!is_clitic && word.text != ",") words.push_back(word.text);
    }
  }
  std::map<int, std::string> bins;
  const auto add = [&](const std::string& phrase) {
    bins.emplace(static_cast<int>(Random{fingerprint(phrase)}.below(kPhraseBins)), phrase);
  };
  for (size_t i = 0; i < words.size(); ++i) {
    add(words[i]);
    if (i > 0) add(words[i - 1] + " " + words[i]);
  }
  return bins;
}

}  // namespace miva
