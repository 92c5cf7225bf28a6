#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "hub/url.h"

namespace miva {

// Which key goes where. One that the user did not name goes only to its own service, and never over plain HTTP beyond
// loopback. Each gives an empty text for none.

// The key in `named_variable`; or else OPENAI_API_KEY, whose service is OPENAI_BASE_URL if that is set, and OpenAI if
// not.
std::string chat_key(const Url& endpoint, const std::optional<std::string>& named_variable);

// HF_TOKEN, whose service is HF_ENDPOINT; or else the token in `saved_login`, whose service is huggingface.co.
std::string hub_key(const Url& endpoint, const fs::path& saved_login);

constexpr const char* kHub = "https://huggingface.co";

}  // namespace miva
