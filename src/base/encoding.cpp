#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

enum class BadBytes : uint8_t { kGiveUp, kReplace };

std::optional<std::string> convert(std::string_view bytes, const char* encoding, BadBytes bad_bytes) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) fail("this system's iconv cannot decode {}", encoding);
  std::string input(bytes);
  std::string output(3 * bytes.size(), '\0');
  char* from = input.data();
  char* to = output.data();
  size_t unread = input.size();
  size_t room = output.size();
  while (unread > 0 && iconv(converter, &from, &unread, &to, &room) == static_cast<size_t>(-1)) {
    if (bad_bytes == BadBytes::kGiveUp) break;
    const size_t unit = std::min<size_t>(unread, std::string_view(encoding).starts_with("UTF-16") ? 2 : 1);
    to = std::copy_n("\xEF\xBF\xBD", 3, to);
    room -= 3;
    from += unit;
    unread -= unit;
  }
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  output.resize(output.size() - room);
  return output;
}

// Without a byte-order mark, UTF-16 shows in the zero that pads the first character of a header or of JSON.
const char* utf16_encoding(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != '\0' && bytes[1] == '\0')) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == '\0' && bytes[1] != '\0')) return "UTF-16BE";
  return nullptr;
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  if (bytes.starts_with(kMark)) bytes.remove_prefix(kMark.size());
  const char* utf16 = utf16_encoding(bytes);
  auto text = utf16 != nullptr ? convert(bytes, utf16, BadBytes::kReplace) : convert(bytes, "UTF-8", BadBytes::kGiveUp);
  if (!text) text = convert(bytes, "WINDOWS-1252", BadBytes::kReplace);
  std::string result = std::move(text).value_or("");
  if (result.starts_with(kMark)) result.erase(0, kMark.size());
  return result;
}

}  // namespace miva
