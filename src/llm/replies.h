#pragma once

#include <optional>
#include <string>

#include "base/json.h"

namespace miva {

struct ChatReply {
  std::string text;
  std::string error;  // if there is no answer: "refused", "cut off" or "failed", perhaps with ": " and more
};

ChatReply read_completion(const Json& response);

// The last JSON object with this key, outside any thinking trace, whatever fence or prose surrounds it. Its keys are
// put in snake case.
std::optional<Json> find_answer(std::string_view text, const std::string& key);

// Why a reply holds no answer: its own error, or "refused" or "unparsable" with the start of its text.
std::string why_unanswered(const ChatReply& reply);

std::optional<int> answered_class(const Json& value);  // from a class's name or a boolean

}  // namespace miva
