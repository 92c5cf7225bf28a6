#include "data/labels.h"

#include <algorithm>
#include <map>
#include <set>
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

// What is in quotes, except for keys: {"choices": ["a", "b"]} gives a and b.
std::vector<std::string_view> quoted_values(std::string_view text) {
  std::vector<std::string_view> values;
  for (size_t open = 0; (open = text.find_first_of("'\"")) != std::string_view::npos;) {
    const size_t close = std::min(text.find(text[open], open + 1), text.size());
    const std::string_view value = text.substr(open + 1, close - open - 1);
    text.remove_prefix(std::min(close + 1, text.size()));
    if (!trim(text).starts_with(':')) values.push_back(value);
  }
  return values;
}

}  // namespace

std::optional<int> usual_class(std::string_view word) {
  const auto found = usual_words().find(lower(trim(word)));
  return found == usual_words().end() ? std::nullopt : std::optional(found->second);
}

bool is_boolean(std::string_view word) {
  const std::string plain = lower(trim(word));
  return plain == "true" || plain == "false" || plain == "t" || plain == "f";
}

bool is_missing(std::string_view cell) {
  static const std::set<std::string> words = {"",    "na",  "n/a",  "#n/a", "#na", "<na>",
                                              "nan", "nat", "null", "\\n",  "-",   "?"};
  return words.contains(lower(trim(cell)));
}

bool is_unlabelled(std::string_view cell) { return is_missing(cell) || lower(trim(cell)) == "unknown"; }

std::optional<int> parse_veracity(std::string_view cell, const Schema& schema, const std::string& what) {
  const std::string word = lower(trim(cell));
  if (word.empty()) return std::nullopt;
  const auto number = parse_number(word);
  std::vector<int> matches;
  for (size_t i = 0; i < schema.classes.size(); ++i) {
    const std::string name = lower(schema.classes[i]);
    if (word == name || (number && number == parse_number(name))) return static_cast<int>(i);
    if (word == name.substr(0, 1)) matches.push_back(static_cast<int>(i));
  }
  if (is_unlabelled(word)) return std::nullopt;
  if (const auto usual = usual_class(word); usual && matches.empty() && std::cmp_less(*usual, schema.classes.size()))
    return usual;
  if (matches.size() != 1) refuse("{} is {}; expected {}", what, quote(cell), one_of(schema.classes));
  return matches.front();
}

std::vector<std::string> strategy_names(std::string_view cell) {
  const std::string plain = replace_all(trim(cell), "，", ",");
  cell = plain;
  if (cell == "set()" || cell == "character(0)") return {};
  const bool is_list = cell.find_first_of("[({") == 0 || cell.starts_with("c(");
  std::vector<std::string_view> parts;
  if (!is_list) {
    parts = split(cell, ",;|\r\n");
  } else if (cell.find_first_of("'\"") != std::string_view::npos) {
    parts = quoted_values(cell);
  } else {
    parts = split(cell, "[](){},;|");
  }
  std::vector<std::string> names;
  for (const std::string_view part : parts) {
    const std::string name = snake_case(part);
    if (!name.empty() && name != snake_case(kNoStrategy) && name != "none") names.emplace_back(trim(part));
  }
  return names;
}

std::optional<Strategies> parse_strategies(std::string_view cell, const Schema& schema, const std::string& what) {
  const auto find = [&](std::string_view name) {
    return std::ranges::find(schema.strategies, snake_case(name), snake_case);
  };
  const bool is_one_name = find(cell) != schema.strategies.end();  // which may have a bar in it, or be "None"
  if (schema.strategies.empty() || (is_unlabelled(cell) && !is_one_name)) return std::nullopt;
  Strategies strategies(schema.strategies.size());
  for (const std::string& name : is_one_name ? std::vector{std::string(cell)} : strategy_names(cell)) {
    if (find(name) == schema.strategies.end()) {
      std::vector<std::string> allowed = schema.strategies;
      allowed.emplace_back(kNoStrategy);
      refuse("{} has {}; expected {}", what, quote(name), one_of(allowed));
    }
    strategies[find(name) - schema.strategies.begin()] = true;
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
