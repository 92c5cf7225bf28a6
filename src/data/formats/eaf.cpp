#include "data/formats/eaf.h"

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "base/text.h"
#include "base/unicode.h"
#include "data/formats/elan_tiers.h"

namespace miva {
namespace {

// In seconds. A slot that was never aligned has the time of the one before it.
std::map<std::string, double> time_slots(const TextFile& file, pugi::xml_node document) {
  constexpr double kMostMilliseconds = 1e12;
  std::map<std::string, double> slots;
  double latest = 0;
  for (const pugi::xml_node slot : document.child("TIME_ORDER").children("TIME_SLOT")) {
    const char* id = slot.attribute("TIME_SLOT_ID").value();
    if (const pugi::xml_attribute value = slot.attribute("TIME_VALUE"))
      latest = parse_number(value.value()).value_or(-1);
    if (latest < 0 || latest > kMostMilliseconds)
      refuse("{}: the time slot {} is no time; save the file from ELAN again", file.name, quote(id));
    slots[id] = latest / 1000;
  }
  return slots;
}

}  // namespace

bool is_eaf(const TextFile& file) {
  return trim(file.text).starts_with('<') && file.text.find("<ANNOTATION_DOCUMENT") != std::string::npos;
}

Sheet read_eaf(const TextFile& file) {
  pugi::xml_document xml;
  if (const auto result = xml.load_string(file.text.c_str()); !result) {
    const std::string_view before = std::string_view(file.text).substr(0, result.offset);
    refuse("{}, line {}: this is not XML ({}); save the file from ELAN again", file.name,
           1 + std::ranges::count(before, '\n'), result.description());
  }
  const pugi::xml_node document = xml.child("ANNOTATION_DOCUMENT");
  const std::map<std::string, double> slots = time_slots(file, document);
  const pugi::xpath_node_set annotations = document.select_nodes("TIER/ANNOTATION/*");
  std::map<std::string, pugi::xml_node> by_id;
  for (const pugi::xpath_node& found : annotations)
    by_id[found.node().attribute("ANNOTATION_ID").value()] = found.node();

  std::vector<TierEntry> entries;
  for (const pugi::xpath_node& found : annotations) {
    constexpr int kDeepest = 16;
    pugi::xml_node timed = found.node();
    for (int depth = 0; depth < kDeepest && !timed.attribute("ANNOTATION_REF").empty(); ++depth)
      timed = by_id[timed.attribute("ANNOTATION_REF").value()];
    const auto start = slots.find(timed.attribute("TIME_SLOT_REF1").value());
    const auto end = slots.find(timed.attribute("TIME_SLOT_REF2").value());
    if (start == slots.end() || end == slots.end())
      refuse("{}: the annotation {} has no time slots; save the file from ELAN again", file.name,
             quote(found.node().attribute("ANNOTATION_ID").value()));
    const pugi::xml_node tier = found.parent().parent();
    const auto plain = [](const char* text) { return composed(trim(text)); };
    entries.push_back({.number = static_cast<int>(entries.size()) + 1,
                       .tier = plain(tier.attribute("TIER_ID").value()),
                       .participant = plain(tier.attribute("PARTICIPANT").value()),
                       .has_parent = !tier.attribute("PARENT_REF").empty(),
                       .start = start->second,
                       .end = end->second,
                       .text = plain(found.node().child_value("ANNOTATION_VALUE"))});
  }
  return tier_sheet(file, std::move(entries), "annotation");
}

}  // namespace miva
