#include "base/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

icu::LocalUConverterPointer strict_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status))
    refuse("no encoding is called {}; name one such as utf-8, windows-1252, gbk or utf-16le", quote(encoding));
  return converter;
}

}  // namespace

std::string decode_text(std::string_view bytes, const std::string& place, const Encoding& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  int mark = 0;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), static_cast<int>(bytes.size()), &mark, &status);
  bytes.remove_prefix(mark);
  const std::string named = encoding && !encoding->empty() ? *encoding : "UTF-8";
  const std::string used = marked != nullptr ? marked : named;

  std::u16string wide(2 * bytes.size(), u'\0');
  char16_t* end = wide.data();
  const char* next = bytes.data();
  status = U_ZERO_ERROR;
  ucnv_toUnicode(strict_converter(used).getAlias(), &end, end + wide.size(), &next, next + bytes.size(), nullptr,
                 /*flush=*/1, &status);
  const auto length = static_cast<int>(std::find(wide.data(), end, u'\0') - wide.data());  // no text holds a zero
  std::string text;
  icu::UnicodeString(/*isTerminated=*/0, wide.data(), length).toUTF8String(text);
  if (U_SUCCESS(status) && wide.data() + length == end) return text;

  const size_t line = 1 + std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
  refuse(
      "{}, line {}: this is not {} text; save it as UTF-8{}", place, line, used,
      encoding && marked == nullptr
          ? R"(, or name its encoding (such as windows-1252, gbk or utf-16le) with --encoding or as "encoding" in corpus.json)"
          : "");
}

void check_encoding(const std::string& name) {
  if (!name.empty()) strict_converter(name);
}

}  // namespace miva
