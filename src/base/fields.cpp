#include "base/fields.h"

#include <algorithm>
#include <set>

#include "base/json.h"
#include "base/text.h"

namespace miva {
namespace {

// "train.epochs" for every value in `json`.
void collect_keys(const Json& json, const std::string& prefix, std::vector<std::string>& keys) {
  for (const auto& [key, value] : json.items()) {
    // A dotted key would pass for a nested one and then be ignored.
    keys.push_back(prefix + replace_all(key, ".", "\\."));
    if (value.is_object()) collect_keys(value, prefix + key + ".", keys);
  }
}

std::string last_part(const std::string& key) { return key.substr(key.rfind('.') + 1); }

}  // namespace

void Fields::read(const Json& json, const std::string& place, const Description& description) {
  if (!json.is_object()) refuse("{}: expected a JSON object, in braces", place);
  Fields fields;
  fields.source_ = &json;
  fields.place_ = place;
  description(fields);

  std::vector<std::string> known;
  std::vector<std::string> given;
  collect_keys(write(description), "", known);
  collect_keys(json, "", given);
  for (const std::string& key : given) {
    if (std::ranges::find(known, key) != known.end()) continue;
    if (key.find("\\.") != std::string::npos) {
      refuse("{}: the key {} has a dot; nest objects instead", place, quote(replace_all(key, "\\.", ".")));
    }
    const auto misplaced = std::ranges::find(known, last_part(key), last_part);
    refuse("{}: unknown key {}; did you mean \"{}\"?", place, quote(key),
           misplaced != known.end() ? *misplaced : nearest(key, known));
  }
}

Json Fields::write(const Description& description) {
  Json json = Json::object();
  Fields fields;
  fields.target_ = &json;
  description(fields);
  return json;
}

template <class T, class Check>
void Fields::field(const char* key, T& value, const std::string& expected, Check is_valid) {
  if (target_ != nullptr) {
    (*target_)[key] = value;
  } else if (source_->contains(key)) {
    const Json& given = (*source_)[key];
    if (!is_valid(given))
      refuse("{}: {}{} is {}; expected {}", place_, prefix_, key, trim(json_text(given, -1)), expected);
    value = given.get<T>();
  }
}

void Fields::flag(const char* key, bool& value) {
  field(key, value, "true or false", [](const Json& given) { return given.is_boolean(); });
}

void Fields::text(const char* key, std::string& value) {
  field(key, value, "text in quotes", [](const Json& given) { return given.is_string(); });
}

void Fields::choice(const char* key, std::string& value, const std::vector<std::string>& allowed) {
  field(key, value, one_of(allowed), [&](const Json& given) {
    return given.is_string() && std::ranges::find(allowed, given.get<std::string>()) != allowed.end();
  });
}

void Fields::integer(const char* key, int& value, int least, int most) {
  field(key, value, fmt::format("a whole number from {} to {}", least, most), [&](const Json& given) {
    return given.is_number() && parse_whole(given.dump()) && given.get<double>() >= least &&
           given.get<double>() <= most;
  });
}

void Fields::number(const char* key, double& value, double least, double most) {
  field(key, value, fmt::format("a number from {} to {}", least, most), [&](const Json& given) {
    return given.is_number() && given.get<double>() >= least && given.get<double>() <= most;
  });
}

void Fields::names(const char* key, std::optional<std::vector<std::string>>& value) {
  Json json = value ? Json(*value) : Json();
  field(key, json, R"(a list of different names, such as ["a", "b"])", [](const Json& given) {
    std::set<std::string> seen = {""};
    return given.is_null() || (given.is_array() && std::ranges::all_of(given, [&](const Json& name) {
                                 return name.is_string() && seen.insert(snake_case(name.get<std::string>())).second;
                               }));
  });
  value = json.is_null() ? std::nullopt : std::optional(json.get<std::vector<std::string>>());
}

void Fields::pairs(const char* key, std::map<std::string, std::string>& value) {
  std::map<std::string, std::string> before = value;
  field(key, value, R"(pairs of names, such as {"a": "b"})", [](const Json& given) {
    return given.is_object() && std::ranges::all_of(given, [](const Json& name) {
             return name.is_string() && !trim(name.get<std::string>()).empty();
           });
  });
  value.merge(before);
}

void Fields::list(const char* key, std::string& json) {
  Json value = json.empty() ? Json() : Json::parse(json);
  field(key, value, "a list, in square brackets",
        [](const Json& given) { return given.is_null() || given.is_array(); });
  json = value.is_null() ? "" : json_text(value, -1);
}

void Fields::any(const char* key, Json& value) {
  field(key, value, "", [](const Json&) { return true; });
}

std::vector<std::string> Fields::given_keys() const {
  std::vector<std::string> keys;
  if (source_ == nullptr) return keys;
  for (const auto& [key, value] : source_->items()) keys.push_back(key);
  return keys;
}

void Fields::nest(const char* key, const Description& description) {
  if (target_ != nullptr) {
    (*target_)[key] = write(description);
  } else if (source_->contains(key)) {
    Fields inner = *this;
    inner.source_ = &(*source_)[key];
    inner.prefix_ = prefix_ + key + ".";
    if (!inner.source_->is_object()) refuse("{}: {}{} must be an object, in braces", place_, prefix_, key);
    description(inner);
  }
}

}  // namespace miva
