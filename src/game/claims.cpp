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

void skip_fillers(Words& words) {
  while (take(words, {"a", "an", "the", "just", "also", "actually", "still", "originally", "really", "definitely",
                      "honestly", "only", "other", "lone", "regular", "plain", "simple", "now", "uh", "um"})) {
  }
}

// `words` follow an "I".
std::optional<int> role_after_i(Words words, const Schema& schema) {
  skip_fillers(words);
  if (take(words, {"am", "'m", "was", "started", "began", "woke", "had", "got", "drew"})) {
    while (take(words, {"out", "off", "up", "as", "dealt"})) {
    }
    skip_fillers(words);
    return words.empty() ? std::nullopt : words.front().role;
  }
  const auto doer = std::ranges::find_if(schema.roles, [&](const Role& role) {
    return !words.empty() && std::ranges::find(role.deeds, words.front().text) != role.deeds.end();
  });
  if (doer == schema.roles.end()) return std::nullopt;
  return static_cast<int>(doer - schema.roles.begin());
}

}  // namespace

std::vector<int> claimed_roles(const std::vector<Sentence>& sentences, const Schema& schema) {
  std::vector<int> roles;
  for (const Sentence& sentence : sentences) {
    if (sentence.is_question) continue;
    bool supposing = false;
    for (Words words = sentence.words; !words.empty();) {
      if (take(words, {"if", "unless", "whether", "maybe", "think", "thinks", "thought", "wish", "pretend"})) {
        supposing = true;
      } else if (take(words, {",", "but"})) {
        supposing = false;
      } else if (!take(words, {"i"})) {
        words = words.subspan(1);
      } else if (const auto role = role_after_i(words, schema); role && !supposing) {
        if (std::ranges::find(roles, *role) == roles.end()) roles.push_back(*role);
      }
    }
  }
  return roles;
}

}  // namespace miva
