#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace miva {

// What a user says that a file's encoding is; empty for UTF-8. There is none for a file that must be UTF-8, such as a
// config.
using Encoding = std::optional<std::string>;

// As UTF-8. A byte-order mark counts before `encoding`. Bytes that do not fit are refused, with their line in `place`.
std::string decode_text(std::string_view bytes, const std::string& place, const Encoding& encoding = std::nullopt);

void check_encoding(const std::string& name);

}  // namespace miva
