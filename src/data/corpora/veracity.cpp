#include "data/corpora/veracity.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "data/schema.h"

namespace miva {
namespace {

constexpr std::string_view kBundledLabels =
#include "veracity_labels.inc"
    ;

constexpr std::string_view kBundledSecondLabels =
#include "second_labels.inc"
    ;
// Longer than the standard asks a compiler to take as one literal, though all do.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
constexpr std::string_view kBundledClaims =
#include "claims.inc"
    ;
#pragma GCC diagnostic pop

struct NamedText {
  std::string text;
  std::string name;
};

NamedText own_or_bundled(const fs::path& path, std::string_view bundled) {
  refuse_dead_link(path.parent_path());
  if (is_there(path)) return {read_text(path), path.string()};
  return {std::string(bundled), "miva's " + path.filename().string()};
}

// Someone who has put in labels of their own does not want ours mixed with them.
std::string_view if_labels_are_ours(const fs::path& data, std::string_view bundled) {
  return own_or_bundled(data / "veracity/labels.jsonl", kBundledLabels).text == kBundledLabels ? bundled : "";
}

GameVeracity parse_entry(std::string_view text, const std::string& place) {
  const Json json = parse_json(text, place);
  GameVeracity entry{.game = member_as<std::string>(json, "game", place),
                     .corpus = member_as<std::string>(json, "corpus", place),
                     .split = member_as<std::string>(json, "split", place),
                     .lines = member_as<size_t>(json, "lines", place),
                     .truths = member_as<std::vector<int>>(json, "TRUE", place),
                     .lies = member_as<std::vector<int>>(json, "FALSE", place),
                     .unknown = member_or<std::vector<int>>(json, "UNKNOWN", {}, place),
                     .place = place};
  if (entry.split != "train" && entry.split != "dev") {
    refuse("{}: split is {}; expected train or dev", place, quote(entry.split));
  }
  return entry;
}

std::vector<GameVeracity> parse_entries(const NamedText& file) {
  const auto& [text, name] = file;
  std::vector<GameVeracity> entries;
  int number = 0;
  for (const std::string_view line : split(text, "\n")) {
    ++number;
    if (!trim(line).empty()) entries.push_back(parse_entry(line, fmt::format("{}, line {}", name, number)));
  }
  return entries;
}

}  // namespace

std::vector<GameVeracity> read_veracity(const fs::path& data) {
  return parse_entries(own_or_bundled(data / "veracity/labels.jsonl", kBundledLabels));
}

std::vector<GameVeracity> read_second_veracity(const fs::path& data) {
  return parse_entries(
      own_or_bundled(data / "veracity/second-labels.jsonl", if_labels_are_ours(data, kBundledSecondLabels)));
}

ClaimsFile read_labelled_claims(const fs::path& data) {
  const auto [text, name] = own_or_bundled(data / kCorpusClaims, if_labels_are_ours(data, kBundledClaims));
  return {text, name};
}

void apply_veracity(const GameVeracity& veracity, Game& game, std::optional<int> Label::* pass) {
  constexpr const char* kCure = "remove the file and run `miva data fetch benchmark`";
  if (game.line_ids.size() != veracity.lines) {
    refuse("{}: {} has {} lines, but {} labels {}; {}", game.source, game.id, game.line_ids.size(), veracity.place,
           veracity.lines, kCure);
  }
  const auto mark = [&](const std::vector<int>& ids, std::optional<int> value) {
    for (const int id : ids) {
      const auto found = std::ranges::find(game.line_ids, id);
      if (found == game.line_ids.end()) {
        refuse("{}: {} has no Rec_Id {}, which {} labels; {}", game.source, game.id, id, veracity.place, kCure);
      }
      game.labels[found - game.line_ids.begin()].*pass = value;
    }
  };
  for (Label& label : game.labels) label.*pass = kNeutral;
  mark(veracity.truths, kTruth);
  mark(veracity.lies, kLie);
  mark(veracity.unknown, std::nullopt);
}

}  // namespace miva
