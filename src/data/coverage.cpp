#include "data/coverage.h"

#include <algorithm>

#include "base/grid.h"
#include "base/json.h"

namespace miva {
namespace {

constexpr std::array<const char*, kSightingNames.size()> kTitles = {
    "seen",         "video missing", "video unreadable",   "past the video's end or in a gap",
    "no timestamp", "no Rec_Id",     "speaker off screen", "speaker unsure"};

}  // namespace

void Coverage::add(const std::string& game, const GameFeatures& features, bool cached) {
  Row& row = rows_.emplace_back(Row{.game = game, .cached = cached, .lines = features.size()});
  for (const LineFeatures& line : features) ++row.counts.at(static_cast<size_t>(line.sighting));
}

void Coverage::add(const Json& game) {
  Row& row = rows_.emplace_back(Row{.game = game.at("game"), .cached = game.at("cached"), .lines = game.at("lines")});
  for (size_t i = 0; i < kSightingNames.size(); ++i) row.counts.at(i) = game.at(kSightingNames.at(i));
}

size_t Coverage::total(Sighting sighting) const {
  size_t count = 0;
  for (const Row& row : rows_) count += row.counts.at(static_cast<size_t>(sighting));
  return count;
}

size_t Coverage::lines() const {
  size_t count = 0;
  for (const Row& row : rows_) count += row.lines;
  return count;
}

std::string Coverage::summary() const {
  std::string masked;
  for (size_t i = 1; i < kTitles.size(); ++i) {
    const size_t count = total(static_cast<Sighting>(i));
    if (count > 0) masked += fmt::format("{}{} {}", masked.empty() ? "; masked: " : ", ", count, kTitles.at(i));
  }
  return fmt::format("video covers {} of {} lines in {} games ({} from the cache){}", seen(), lines(), rows_.size(),
                     std::ranges::count_if(rows_, &Row::cached), masked);
}

std::string Coverage::table() const {
  Grid grid = {{"Game", "Lines"}};
  for (const Row& row : rows_) grid.push_back({row.game, std::to_string(row.lines)});
  for (size_t i = 0; i < kTitles.size(); ++i) {
    if (i > 0 && total(static_cast<Sighting>(i)) == 0) continue;
    grid[0].emplace_back(kTitles.at(i));
    for (size_t row = 0; row < rows_.size(); ++row) grid[row + 1].push_back(std::to_string(rows_[row].counts.at(i)));
  }
  return markdown_table(grid);
}

Json Coverage::json() const {
  Json json = format_header({"miva-coverage", 1});
  json["lines"] = lines();
  for (size_t i = 0; i < kSightingNames.size(); ++i) json[kSightingNames.at(i)] = total(static_cast<Sighting>(i));
  for (const Row& row : rows_) {
    Json game = {{"game", row.game}, {"cached", row.cached}, {"lines", row.lines}};
    for (size_t i = 0; i < kSightingNames.size(); ++i) game[kSightingNames.at(i)] = row.counts.at(i);
    json["games"].push_back(game);
  }
  return json;
}

}  // namespace miva
