#include "llm/replies.h"

#include <algorithm>

#include "base/text.h"
#include "data/labels.h"

namespace miva {
namespace {

// Some servers give a list of parts, with the thinking as a part of another type.
std::string content_text(const Json& content) {
  if (content.is_string()) return content;
  std::string text;
  for (const Json& part : content) {
    if (part.is_object() && part.value("type", Json()) == "text") text += content_text(part.value("text", Json()));
  }
  return text;
}

// A chat template may have opened the trace already, so only its end is sure to be there.
std::string_view after_thinking(std::string_view text) {
  for (const std::string tag : {"think>", "thinking>", "thought>"}) {
    if (trim(text).starts_with('{') || trim(text).starts_with("```")) break;
    if (const size_t end = text.find("</" + tag); end != std::string_view::npos)
      return text.substr(end + 2 + tag.size());
    if (trim(text).starts_with("<" + tag)) return {};
  }
  return text;
}

// The length of the braces that open `text`, or 0 if they do not close.
size_t braced_length(std::string_view text) {
  constexpr int kDeepest = 32;
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size() && depth < kDeepest; ++at) {
    const char c = text[at];
    if (in_string && c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '{' || c == '[') ++depth;
    if ((c == '}' || c == ']') && --depth == 0) return at + 1;
  }
  return 0;
}

}  // namespace

size_t tokens_used(const Json& response, const std::string& kind) {
  const Json::json_pointer place("/usage/" + kind);
  return response.contains(place) && response[place].is_number_unsigned() ? response[place].get<size_t>() : 0;
}

ChatReply read_completion(const Json& response) {
  if (!response.contains("choices")) return {.error = response.value("error", "failed")};
  const Json choices = response.value("choices", Json());
  if (!choices.is_array() || choices.empty() || !choices[0].is_object())
    return {.error = "failed: the response has no choices"};
  const Json message = choices[0].value("message", Json::object());
  const Json reason = choices[0].value("finish_reason", Json());
  const auto part = [&](const char* key) {
    return message.is_object() ? content_text(message.value(key, Json())) : "";
  };
  if (!part("refusal").empty()) return {.error = "refused: " + part("refusal")};
  // Gemini adds its reason after a colon.
  if (reason.is_string() && reason.get<std::string>().starts_with("content_filter"))
    return {.error = "refused: by a content filter"};
  if (reason == "length") return {.error = "cut off: at the limit on tokens"};
  if (trim(after_thinking(part("content"))).empty()) return {.error = "failed: the reply is empty"};
  return {part("content")};
}

std::optional<Json> find_answer(std::string_view text, const std::string& key) {
  text = after_thinking(text);
  std::optional<Json> answer;
  for (size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{', open + 1)) {
    const size_t length = braced_length(text.substr(open));
    // Models often break lines inside a string, which JSON does not allow.
    const Json json =
        Json::parse(replace_all(text.substr(open, length), "\n", " "), nullptr, /*allow_exceptions=*/false);
    if (!json.is_object()) continue;
    Json plain = Json::object();
    for (const auto& [name, value] : json.items()) plain[snake_case(name)] = value;
    if (!plain.contains(key)) continue;
    answer = std::move(plain);
    open += length - 1;
  }
  return answer;
}

std::string why_unanswered(const ChatReply& reply) {
  if (!reply.error.empty()) return reply.error;
  const std::string_view said = trim(after_thinking(reply.text));
  const std::string start = replace_all(lower(said.substr(0, 80)), "’", "'");
  const auto has = [&](const char* words) { return start.find(words) != std::string::npos; };
  const bool refuses =
      !has("{") &&
      std::ranges::any_of(std::array{"i can't", "i cannot", "i won't", "i'm sorry", "i am sorry", "unable to"}, has);
  return (refuses ? "refused: " : "unparsable: ") + quote(said);
}

std::optional<int> answered_class(const Json& value) {
  if (value.is_boolean()) return value == true ? kTruth : kLie;
  return value.is_string() ? usual_class(value.get<std::string>()) : std::nullopt;
}

}  // namespace miva
