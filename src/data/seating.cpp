#include "data/seating.h"

#include <algorithm>
#include <functional>
#include <set>

#include "base/text.h"

namespace miva {
namespace {

std::string_view first_speaker(std::string_view speaker) {
  return trim(speaker.substr(0, std::min(speaker.find(" and "), speaker.find(" & "))));
}

std::optional<size_t> only_player(const Roster& roster, const std::function<bool(const std::string&)>& fits) {
  if (std::ranges::count_if(roster.players, fits) != 1) return std::nullopt;
  return std::ranges::find_if(roster.players, fits) - roster.players.begin();
}

bool follows_article(std::string_view lowered, size_t at) {
  const std::string_view before = trim(lowered.substr(0, at));
  const std::string_view word = before.substr(before.find_last_of(" \"(") + 1);
  return word == "a" || word == "an" || word == "the";
}

}  // namespace

std::vector<int> SeatedLine::mentions() const {
  std::vector<int> seats;
  for (const Segment& segment : segments) {
    if (segment.seat) seats.push_back(*segment.seat);
  }
  return seats;
}

std::optional<size_t> find_player(std::string_view speaker, const Roster& roster) {
  if (const auto whole = only_player(roster, [&](const auto& player) { return player == speaker; })) return whole;
  const std::string name = lower(first_speaker(speaker));
  const auto is_called = [&](const std::string& player) {
    const auto aliases = roster.aliases.find(player);
    return lower(player) == name || (aliases != roster.aliases.end() &&
                                     std::ranges::find(aliases->second, name, lower) != aliases->second.end());
  };
  if (const auto called = only_player(roster, is_called)) return called;
  // "Player 7" is no misspelling of "Player 1".
  if (name.size() < 3 || name.find_first_of("0123456789") != std::string::npos) return std::nullopt;
  return only_player(roster, [&](const std::string& player) {
    return lower(player).starts_with(name) || (name.size() >= 6 && edit_distance(player, name) == 1);
  });
}

std::string person_of(const Line& line, const Roster& roster) {
  const auto player = find_player(line.speaker, roster);
  return lower(player ? roster.players[*player] : line.speaker);
}

Roster roster_of(const Table& table) {
  Roster roster = table.roster;
  if (!roster.players.empty()) return roster;
  std::set<std::string> known;
  for (const Line& line : table.lines) {
    const std::string_view name = first_speaker(line.speaker);
    if (known.insert(lower(name)).second) roster.players.emplace_back(name);
  }
  return roster;
}

Seating::Seating(Roster roster, const Schema& schema) : roster_(std::move(roster)), schema_(&schema) {
  for (const std::string& player : roster_.players) learn(player, player);
  for (const auto& [player, aliases] : roster_.aliases) {
    for (const std::string& alias : aliases) learn(alias, player);
  }
}

void Seating::learn(std::string_view spelling, const std::string& person) {
  if (spelling.empty() || std::ranges::find(names_, spelling, &Name::spelling) != names_.end()) return;
  const auto shorter =
      std::ranges::find_if(names_, [&](const Name& name) { return name.spelling.size() < spelling.size(); });
  names_.insert(shorter, {std::string(spelling), person, schema_->role_named(spelling).has_value()});
}

int Seating::seat_of(const std::string& person) {
  const auto [entry, is_new] = seats_.emplace(lower(person), static_cast<int>(people_.size()));
  if (is_new) people_.push_back(person);
  return entry->second;
}

const Seating::Name* Seating::name_at(std::string_view text, std::string_view lowered, size_t at) const {
  if (at > 0 && in_word(text, at - 1)) return nullptr;
  const bool has_capital = text[at] != lowered[at];
  for (const Name& name : names_) {
    const size_t size = name.spelling.size();
    // Without its capital, "will" is not Will.
    const bool matches =
        has_capital ? lowered.substr(at, size) == lower(name.spelling) : text.substr(at, size) == name.spelling;
    if (!matches || in_word(text, at + size) || lowered.substr(at + size).starts_with("'t")) continue;
    if (!name.is_role || !follows_article(lowered, at)) return &name;
  }
  return nullptr;
}

SeatedLine Seating::add(const Line& line) {
  const auto player = find_player(line.speaker, roster_);
  const std::string spelling(first_speaker(line.speaker));
  const std::string person = player ? roster_.players[*player] : spelling;
  if (player || roster_.players.empty()) learn(spelling, person);

  SeatedLine seated{.seat = seat_of(person)};
  const std::string text = replace_all(line.text, "’", "'");
  const std::string lowered = lower(text);
  size_t start = 0;
  for (size_t at = 0; at < text.size();) {
    const Name* name = name_at(text, lowered, at);
    if (name == nullptr) {
      ++at;
      continue;
    }
    if (at > start) seated.segments.push_back({.text = text.substr(start, at - start)});
    seated.segments.push_back({.seat = seat_of(name->person)});
    start = at += name->spelling.size();
  }
  if (start < text.size()) seated.segments.push_back({.text = text.substr(start)});
  return seated;
}

}  // namespace miva
