#include "data/formats/webvtt.h"

#include <pugixml.hpp>

#include "base/text.h"
#include "base/unicode.h"
#include "data/formats/cues.h"

namespace miva {
namespace {

// Its escapes are XML's, and three more.
std::string plain_webvtt(std::string_view marked) {
  std::string text = without_tags(marked);
  if (text.find('&') == std::string::npos) return text;
  const std::string xml =
      replace_all(replace_all(replace_all(replace_all(text, "<", "&lt;"), "&nbsp;", " "), "&lrm;", ""), "&rlm;", "");
  pugi::xml_document document;
  document.load_string(xml.c_str(), pugi::parse_fragment | pugi::parse_escapes);
  return composed(document.text().get());
}

}  // namespace

bool is_webvtt(const TextFile& file) { return trim(file.text).starts_with("WEBVTT"); }

Sheet read_webvtt(const TextFile& file) {
  return cue_sheet(file, parse_cues(file, {"WEBVTT", "NOTE", "STYLE", "REGION"}), plain_webvtt);
}

}  // namespace miva
