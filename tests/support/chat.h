#pragma once

#include "base/json.h"
#include "support/process.h"
#include "support/server.h"

namespace miva {

inline Reply completion(const std::string& content, const std::string& finish_reason = "stop",
                        const std::string& model = "m", size_t prompt_tokens = 10) {
  const Json choice = {{"message", {{"role", "assistant"}, {"content", content}}}, {"finish_reason", finish_reason}};
  return {.body = Json{{"model", model},
                       {"choices", {choice}},
                       {"usage", {{"prompt_tokens", prompt_tokens}, {"completion_tokens", 2}}}}
                      .dump()};
}

// The user's message, or its first part.
inline std::string user_text(const Asked& asked) {
  const Json content = Json::parse(asked.body)["messages"][1]["content"];
  return content.is_string() ? content : content[0]["text"];
}

}  // namespace miva
