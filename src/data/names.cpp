#include "data/names.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"

namespace miva {
namespace {

std::string in_one_form(std::string_view text, TextVersion version) {
  return replace_all(version == TextVersion::kAscii ? std::string(text) : composed(text), "’", "'");
}

bool follows_article(std::string_view before) {
  before = trim(before);
  const std::string_view word = before.substr(before.find_last_of(" \"(") + 1);
  return word == "a" || word == "an" || word == "the";
}

// Names that are everyday words too, which in a line without capitals they far more often are.
bool is_everyday_word(const std::string& folded_name) {
  static const std::set<std::string> words = {"an",  "art", "bill", "can",  "chance", "dawn", "do", "drew", "grant",
                                              "guy", "he",  "hope", "mark", "max",    "may",  "me", "my",   "no",
                                              "pat", "rob", "so",   "sue",  "will",   "win",  "you"};
  return count_letters(folded_name) < 2 || words.contains(folded_name);
}

// The words of a name that someone may be called by: "Odile" and "Marsh" of "Dr Odile van Marsh (she/her)".
std::vector<std::string> name_parts(std::string_view name) {
  static const std::set<std::string> nobody = {"speaker", "player", "participant", "unknown", "user", "guest", "host",
                                               "the",     "mr",     "mrs",         "ms",      "dr",   "spk"};
  // What follows a bracket or "'s" is no name: "Odile's Laptop".
  name = name.substr(0, std::min(name.find('(', 1), name.find("'s ")));
  const std::string spaced = replace_all(replace_all(name, "\u202F", " "), "·", " ");  // ICU joins words at both
  std::vector<std::string> words;
  for (const char* end = nullptr; const std::string_view word : unicode_words(spaced)) {
    (word.data() == end ? words.back() : words.emplace_back()) += word;  // its dictionary cuts Chinese names up
    end = word.data() + word.size();
  }
  const bool has_capitals = std::ranges::any_of(words, starts_in_upper_case);
  std::vector<std::string> parts;
  for (const std::string& word : words) {
    for (bool is_first = true; const std::string_view part : split(word, "._0123456789")) {
      const bool is_filler = !std::exchange(is_first, false) || has_capitals;  // "van", or the "real" of "ana_real"
      if (count_letters(part) > 1 && !(is_filler && starts_in_lower_case(part)) && !nobody.contains(folded(part)))
        parts.emplace_back(part);
    }
  }
  return parts;
}

}  // namespace

// Folding can change a character's length, so each is folded alone.
struct NameFinder::FoldedLine {
  FoldedLine(std::string_view line, TextVersion version) : text(in_one_form(line, version)) {
    for (size_t at = 0; at < text.size();) {
      const size_t next = next_character(text, at);
      has_capitals = has_capitals || starts_in_upper_case(std::string_view(text).substr(at));
      folded += fold_case(std::string_view(text).substr(at, next - at), version);
      starts.push_back(at = next);
      folded_starts.push_back(folded.size());
    }
  }

  // The character after a name that starts at `first`; or `first` itself, if the name ends inside a character.
  size_t end_of(const Name& name, size_t first) const {
    const auto found = std::ranges::equal_range(folded_starts, folded_starts[first] + name.folded.size());
    return found.empty() ? first : found.begin() - folded_starts.begin();
  }

  std::string text;
  std::string folded;
  bool has_capitals = false;
  std::vector<size_t> starts = {0};  // of each character, and then the end
  std::vector<size_t> folded_starts = {0};
};

void NameFinder::learn(std::string_view spelling, const std::string& person) {
  const bool is_ascii = schema_->text_version == TextVersion::kAscii;
  const std::string name = is_ascii ? std::string(spelling) : in_one_form(spelling, schema_->text_version);
  const auto is_it = [&](const Name& known) { return !known.is_short && known.spelling == name; };
  if (name.empty() || std::ranges::any_of(names_, is_it)) return;
  add(name, person, /*is_short=*/false);
  if (is_ascii) return;
  std::vector<std::string> forms = name_parts(name);
  forms.push_back(name);
  if (!starts_in_upper_case(name) && !starts_in_lower_case(name)) forms.push_back(replace_all(name, " ", ""));
  for (const std::string& form : forms) {
    add(form, person, /*is_short=*/true);
    add(without_accents(form), person, /*is_short=*/true);
  }
}

void NameFinder::add(std::string_view spelling, const std::string& person, bool is_short) {
  Name name{std::string(spelling), FoldedLine(spelling, schema_->text_version).folded, person, is_short,
            schema_->role_named(spelling).has_value()};
  if (name.folded.empty()) return;
  if (const auto same = std::ranges::find(names_, name.folded, &Name::folded); same != names_.end()) {
    if (is_short && same->is_short && fold_case(same->person) != fold_case(person)) same->person.clear();
    if (is_short) return;
    if (same->is_short) names_.erase(same);
  }
  const auto is_shorter = [&](const Name& other) { return other.folded.size() < name.folded.size(); };
  const auto place = std::ranges::find_if(names_, is_shorter);
  names_.insert(place, std::move(name));
}

const NameFinder::Name* NameFinder::name_at(const FoldedLine& line, size_t character) const {
  const TextVersion version = schema_->text_version;
  const size_t begin = line.starts[character];
  const std::string_view rest = std::string_view(line.text).substr(begin);
  const std::string_view before = std::string_view(line.folded).substr(0, line.folded_starts[character]);
  const std::string_view folded_rest = std::string_view(line.folded).substr(before.size());
  for (const Name& name : names_) {
    if (!folded_rest.starts_with(name.folded) || folded_rest.substr(name.folded.size()).starts_with("'t")) continue;
    const size_t end = line.starts[line.end_of(name, character)];
    if (end == begin || !stands_alone(line.text, begin, end, version)) continue;
    // Without its capital, "will" is not Will.
    const bool is_marked = version == TextVersion::kAscii ? rest.front() != folded_rest.front()
                                                          : !starts_in_lower_case(rest) || before.ends_with('@');
    // But a speech recogniser may write no capitals at all.
    const bool needs_no_mark =
        version != TextVersion::kAscii && !line.has_capitals && !name.is_role && !is_everyday_word(name.folded);
    if (!is_marked && !needs_no_mark && (name.is_short || !rest.starts_with(name.spelling))) continue;
    if (!name.is_role || !follows_article(before)) return &name;
  }
  return nullptr;
}

std::vector<Mention> NameFinder::find(std::string_view line) const {
  const FoldedLine folded(line, schema_->text_version);
  std::vector<Mention> mentions;
  const auto add_text = [&](std::string_view text) {
    if (mentions.empty() || !mentions.back().person.empty()) mentions.emplace_back();
    mentions.back().text += text;
  };
  for (size_t at = 0; at + 1 < folded.starts.size();) {
    const Name* name = name_at(folded, at);
    const size_t end = name == nullptr ? at + 1 : folded.end_of(*name, at);
    if (name == nullptr) {
      add_text(std::string_view(folded.text).substr(folded.starts[at], folded.starts[end] - folded.starts[at]));
    } else if (name->person.empty()) {
      add_text("someone");
    } else {
      mentions.push_back({.person = name->person});
    }
    at = end;
  }
  return mentions;
}

}  // namespace miva
