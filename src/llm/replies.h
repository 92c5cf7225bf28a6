#pragma once

#include <optional>
#include <string>

#include "base/json.h"

namespace miva {

struct ChatReply {
  std::string text;
  std::string error;  // if there is no answer: "refused", "cut off" or "failed", perhaps with ": " and more
};

// Of a server's response, or of an "error" from `Endpoint`.
ChatReply read_completion(const Json& response);
size_t tokens_used(const Json& response,
                   const std::string& kind);  // "prompt_tokens" or "completion_tokens"; 0 if unsaid

// The last JSON object with this key, outside any thinking trace, whatever fence or prose surrounds it. Its keys are
// put in snake case.
std::optional<Json> find_answer(std::string_view text, const std::string& key);

// Why a reply holds no answer: its own error, or "refused" or "unparsable" with the start of its text.
std::string why_unanswered(const ChatReply& reply);

std::optional<int> answered_class(const Json& value);  // from a class's name or a boolean

}  // namespace miva
