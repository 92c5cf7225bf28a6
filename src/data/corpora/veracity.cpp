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

}  // namespace

std::vector<GameVeracity> read_veracity(const fs::path& data) {
  const fs::path path = data / "veracity" / "labels.jsonl";
  refuse_dead_link(path.parent_path());
  const bool bundled = !is_there(path);
  const std::string text = bundled ? std::string(kBundledLabels) : read_text(path);
  const std::string name = bundled ? "miva's labels.jsonl" : path.string();
  std::vector<GameVeracity> entries;
  int number = 0;
  for (const std::string_view line : split(text, "\n")) {
    ++number;
    if (!trim(line).empty()) entries.push_back(parse_entry(line, fmt::format("{}, line {}", name, number)));
  }
  return entries;
}

void apply_veracity(const GameVeracity& veracity, Game& game) {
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
      game.labels[found - game.line_ids.begin()].veracity = value;
    }
  };
  for (Label& label : game.labels) label.veracity = kNeutral;
  mark(veracity.truths, kTruth);
  mark(veracity.lies, kLie);
  mark(veracity.unknown, std::nullopt);
}

}  // namespace miva
