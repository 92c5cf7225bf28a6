#include "base/json.h"

namespace miva {

Json parse_json(std::string_view text, const std::string& place) {
  // Copying and printing JSON recurse, so a deeply nested file could overflow the stack.
  constexpr int kDeepest = 64;
  const auto limit_depth = [&](int depth, Json::parse_event_t, Json&) {
    if (depth > kDeepest) refuse("{}: JSON is nested more than {} deep; is this the right file?", place, kDeepest);
    return true;
  };
  try {
    return Json::parse(text, limit_depth, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    refuse("{} is not valid JSON:{}", place, message.substr(message.find(']') + 1, 300));
  }
}

Json read_json(const fs::path& path) { return parse_json(read_text(path), path.string()); }

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

void write_json(const fs::path& path, const Json& json) { write_file(path, json_text(json)); }

Json format_header(std::string_view format, int version) { return {{"format", format}, {"version", version}}; }

void check_format(const Json& json, std::string_view format, int newest, const std::string& place) {
  if (member_or<std::string>(json, "format", "", place) != format) refuse("{} is not a {} file", place, format);
  const int version = member_as<int>(json, "version", place);
  if (version > newest) {
    refuse("{} is a {} file of version {}, and this miva reads up to version {}; a newer miva wrote it, so upgrade",
           place, format, version, newest);
  }
}

const Json& member(const Json& object, std::string_view key, std::string_view place) {
  if (!object.is_object() || !object.contains(key)) refuse("{}: expected an object with \"{}\"", place, key);
  return object[key];
}

}  // namespace miva
