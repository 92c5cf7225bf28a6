#include "game/claims.h"

#include <algorithm>
#include <initializer_list>
#include <span>

namespace miva {
namespace {

using Words = std::span<const Word>;
using Choices = std::initializer_list<std::string_view>;

// Takes the first word off `words` if it is one of `choices`.
bool take(Words& words, Choices choices) {
  if (words.empty() || std::ranges::find(choices, words.front().text) == choices.end()) return false;
  words = words.subspan(1);
  return true;
}

void take_all(Words& words, Choices choices) {
  while (take(words, choices)) {
  }
}

void skip_fillers(Words& words) {
  take_all(words, {"a",      "an",         "the",      "just",    "also",  "actually", "still",   "originally",
                   "really", "definitely", "honestly", "only",    "other", "lone",     "regular", "plain",
                   "simple", "boring",     "old",      "fucking", "now",   "uh",       "um"});
}

// "... started out as the Seer"
std::optional<int> role_held(Words words) {
  skip_fillers(words);
  if (!take(words, {"am", "'m", "is", "'s", "are", "'re", "was", "were", "start", "started", "began"}))
    return std::nullopt;
  take_all(words, {"out", "off", "as", "dealt"});
  skip_fillers(words);
  return words.empty() ? std::nullopt : words.front().role;
}

// "... robbed Ana". The longer deed wins, as "switched with" is the Robber's and "switched" the Troublemaker's.
std::optional<int> role_acted(Words words, const Schema& schema) {
  skip_fillers(words);
  if (words.empty()) return std::nullopt;
  for (const std::string& deed : {words[0].text + " " + (words.size() > 1 ? words[1].text : ""), words[0].text}) {
    const auto doer =
        std::ranges::find_if(schema.roles, [&](const Role& role) { return std::ranges::count(role.deeds, deed) > 0; });
    if (doer != schema.roles.end()) return static_cast<int>(doer - schema.roles.begin());
  }
  return std::nullopt;
}

std::optional<int> role_answered(Words words, const Sentence& question) {
  if (take(words, {"yes", "yeah", "yep", "yup", "correct"})) {
    const auto asked = std::ranges::find_if(question.words, [](const Word& word) { return word.role.has_value(); });
    const bool about_speaker = std::ranges::find(question.words.begin(), asked, "you", &Word::text) != asked;
    return about_speaker && asked != question.words.end() ? asked->role : std::nullopt;
  }
  skip_fillers(words);
  return words.size() == 1 ? words.front().role : std::nullopt;
}

std::optional<int> subject(const Word& word, const Sentence& sentence, const Exchange& exchange) {
  if (word.text == "i") return exchange.speaker;
  if (word.text != "you") return word.seat;
  const auto named = std::ranges::find_if(sentence.words, [](const Word& other) { return other.seat.has_value(); });
  return named != sentence.words.end() ? named->seat : exchange.other;
}

}  // namespace

std::vector<Claim> find_claims(const std::vector<Sentence>& sentences, const Exchange& exchange, const Schema& schema) {
  std::vector<Claim> claims;
  const auto add = [&](std::optional<int> about, std::optional<int> role) {
    if (about && role && std::ranges::count(claims, Claim{*about, *role}) == 0) claims.push_back({*about, *role});
  };
  for (const Sentence& sentence : sentences) {
    if (sentence.is_question) continue;
    if (exchange.question && &sentence == &sentences.front())
      add(exchange.speaker, role_answered(sentence.words, *exchange.question));
    bool supposing = false;
    for (Words words = sentence.words; !words.empty();) {
      if (take(words, {"if", "unless", "whether", "maybe", "think", "thinks", "thought", "wish", "pretend"})) {
        supposing = true;
      } else if (take(words, {",", "but"})) {
        supposing = false;
      } else {
        const auto about = supposing ? std::nullopt : subject(words.front(), sentence, exchange);
        words = words.subspan(1);
        if (about) add(about, role_held(words));
        if (about == exchange.speaker) add(about, role_acted(words, schema));
      }
    }
  }
  return claims;
}

}  // namespace miva
