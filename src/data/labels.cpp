#include "data/labels.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace miva {

namespace {

const std::map<std::string, int>& usual_words() {
  static const std::map<std::string, int> words = {
      {"true", kTruth},    {"t", kTruth},   {"truth", kTruth},   {"truthful", kTruth},  {"honest", kTruth},
      {"false", kLie},     {"f", kLie},     {"lie", kLie},       {"lying", kLie},       {"deceptive", kLie},
      {"deception", kLie}, {"bluff", kLie}, {"dishonest", kLie}, {"neutral", kNeutral}, {"n", kNeutral}};
  return words;
}

}  // namespace

std::optional<int> usual_class(std::string_view word) {
  const auto found = usual_words().find(lower(trim(word)));
  return found == usual_words().end() ? std::nullopt : std::optional(found->second);
}

bool is_near_usual_class(std::string_view word) {
  return std::ranges::any_of(
      usual_words(), [&](const auto& entry) { return edit_distance(word, entry.first) <= entry.first.size() / 3; });
}

bool is_unlabelled(std::string_view cell) { return trim(cell).empty() || lower(trim(cell)) == "unknown"; }

std::optional<int> parse_veracity(std::string_view cell, const Schema& schema, const std::string& what) {
  const std::string word = lower(trim(cell));
  if (is_unlabelled(word)) return std::nullopt;
  std::vector<int> matches;
  for (size_t i = 0; i < schema.classes.size(); ++i) {
    const std::string name = lower(schema.classes[i]);
    if (word == name) return static_cast<int>(i);
    if (word == name.substr(0, 1)) matches.push_back(static_cast<int>(i));
  }
  if (const auto usual = usual_class(word); usual && matches.empty() && std::cmp_less(*usual, schema.classes.size()))
    return usual;
  if (matches.size() != 1) refuse("{} is {}; expected {}", what, quote(cell), one_of(schema.classes));
  return matches.front();
}

std::optional<Strategies> parse_strategies(std::string_view cell, const Schema& schema, const std::string& what) {
  if (trim(cell).empty() || schema.strategies.empty()) return std::nullopt;
  Strategies strategies(schema.strategies.size());
  for (const std::string_view part : split(cell, ",;")) {
    const std::string name = snake_case(part);
    if (name.empty() || name == snake_case(kNoStrategy)) continue;
    const auto found = std::ranges::find(schema.strategies, name, snake_case);
    if (found == schema.strategies.end()) {
      std::vector<std::string> allowed = schema.strategies;
      allowed.emplace_back(kNoStrategy);
      refuse("{} has {}; expected {}", what, quote(trim(part)), one_of(allowed));
    }
    strategies[found - schema.strategies.begin()] = true;
  }
  return strategies;
}

std::string format_veracity(std::optional<int> veracity, const Schema& schema) {
  return veracity ? schema.classes.at(*veracity) : "";
}

std::string format_strategies(const std::optional<Strategies>& strategies, const Schema& schema) {
  if (!strategies || strategies->empty()) return "";
  std::string text;
  for (size_t i = 0; i < strategies->size(); ++i) {
    if ((*strategies)[i]) text += (text.empty() ? "" : ", ") + schema.strategies.at(i);
  }
  return text.empty() ? kNoStrategy : text;
}

}  // namespace miva
