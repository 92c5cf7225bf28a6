#include "data/formats/elan_tiers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "data/formats/turns.h"
#include "data/labels.h"
#include "data/timestamps.h"

namespace miva {
namespace {

std::set<std::string> speech_tiers(const TextFile& file, const std::vector<TierEntry>& entries) {
  if (const auto& named = file.schema.files.tiers) return {named->begin(), named->end()};
  // Beside tiers that have a participant, one that has none holds remarks.
  const bool names_participants = std::ranges::any_of(
      entries, [](const TierEntry& entry) { return !entry.has_parent && !entry.participant.empty(); });
  std::set<std::string> with_words;  // the others hold only labels, such as TRUE and FALSE
  for (const TierEntry& entry : entries) {
    if (!usual_class(entry.text)) with_words.insert(entry.tier);
  }
  std::set<std::string> tiers;
  std::map<std::string, std::string> tier_of;
  for (const TierEntry& entry : entries) {
    if (entry.has_parent || !with_words.contains(entry.tier) || (names_participants && entry.participant.empty()))
      continue;
    tiers.insert(entry.tier);
    const std::string& first = tier_of.emplace(entry.participant, entry.tier).first->second;
    if (!names_participants || first == entry.tier) continue;
    refuse(R"({}: {} has the tiers {} and {}; list all that hold speech under "tiers" in corpus.json)", file.name,
           quote(entry.participant), quote(first), quote(entry.tier));
  }
  return tiers;
}

}  // namespace

Sheet tier_sheet(const TextFile& file, std::vector<TierEntry> entries, const char* unit) {
  std::erase_if(entries, [](const TierEntry& entry) { return entry.text.empty(); });
  std::ranges::stable_sort(entries, {}, &TierEntry::start);
  const std::set<std::string> tiers = speech_tiers(file, entries);
  std::vector<Turn> turns;
  std::set<std::string> others;
  for (const TierEntry& entry : entries) {
    if (!tiers.contains(entry.tier)) {
      others.insert(quote(entry.tier));
      continue;
    }
    turns.push_back({entry.number, entry.participant.empty() ? entry.tier : entry.participant, entry.text,
                     exact_timestamp(entry.start), exact_timestamp(entry.end)});
  }
  if (turns.empty() && !others.empty())
    refuse(R"({} has none of the corpus's "tiers"; list there those of {} that hold speech)", file.name,
           fmt::join(others, ", "));
  Sheet sheet = turn_sheet(file, turns, unit);
  if (!others.empty())
    sheet.notes.push_back(fmt::format(R"(these tiers are not read, unless "tiers" in corpus.json lists them: {})",
                                      fmt::join(others, ", ")));
  return sheet;
}

}  // namespace miva
