#include "data/game_print.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "data/corpus.h"

namespace miva {
namespace {

// Less than this is said alike in different games by chance.
constexpr size_t kFewestBytes = 24;
constexpr size_t kDigits = 8;

uint32_t short_hash(const std::string& text) {
  return static_cast<uint32_t>(fingerprint(text) * 0x9e3779b97f4a7c15 >> 32);
}

// Counting only different lines keeps talk from a few stock phrases from looking like a copy.
HashSample hash_passages(const std::vector<std::string>& lines) {
  constexpr size_t kDifferentLines = 4;
  constexpr size_t kMostLines = 12;
  const size_t wanted = std::clamp<size_t>(lines.size(), 2, kDifferentLines);
  std::set<uint32_t> hashes;
  for (size_t first = 0; first < lines.size(); ++first) {
    std::set<std::string_view> different;
    std::string text;
    for (size_t at = first; at < std::min(lines.size(), first + kMostLines) && different.size() < wanted; ++at) {
      different.insert(lines[at]);
      text += lines[at] + "\n";
    }
    if (different.size() == wanted && text.size() >= kFewestBytes) hashes.insert(short_hash(text));
  }
  return {{hashes.begin(), hashes.end()}, hashes.size()};
}

HashSample hash_long_lines(const std::vector<std::string>& lines) {
  constexpr size_t kLongLine = 16;  // bytes, or about four words
  std::set<uint32_t> hashes;
  for (const std::string& line : lines) {
    if (line.size() >= kLongLine) hashes.insert(short_hash(line));
  }
  return {{hashes.begin(), hashes.end()}, hashes.size()};
}

// How many hashes the shorter of the two has, among those that `known` would show.
size_t count_comparable(const HashSample& known, const HashSample& whole) {
  const bool is_part = !known.hashes.empty() && known.hashes.size() < known.count;
  const auto end = is_part ? std::ranges::upper_bound(whole.hashes, known.hashes.back()) : whole.hashes.end();
  return std::min<size_t>(known.hashes.size(), end - whole.hashes.begin());
}

Json sample_json(const HashSample& sample) {
  constexpr size_t kMostStored = 64;
  std::string smallest;
  for (size_t i = 0; i < std::min(kMostStored, sample.hashes.size()); ++i)
    smallest += fmt::format("{:0{}x}", sample.hashes[i], kDigits);
  return {{"count", sample.count}, {"smallest", smallest}};
}

HashSample read_sample(const Json& json, const std::string& place) {
  const auto smallest = member_as<std::string>(json, "smallest", place);
  HashSample sample{{}, member_as<size_t>(json, "count", place)};
  for (size_t at = 0; at + kDigits <= smallest.size(); at += kDigits)
    std::from_chars(smallest.data() + at, smallest.data() + at + kDigits, sample.hashes.emplace_back(), 16);
  return sample;
}

}  // namespace

std::string bare_text(std::string_view text) {
  constexpr std::string_view kPunctuationBlock = "\xE2\x80";  // curly quotes, dashes and the ellipsis
  std::string bare;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (text.substr(at).starts_with(kPunctuationBlock)) {
      at += kPunctuationBlock.size();
    } else if (byte >= 0x80 || std::isalnum(byte) != 0) {
      bare += static_cast<char>(std::tolower(byte));
    }
  }
  return bare;
}

GamePrint print_of(const Game& game) {
  std::vector<std::string> lines;
  size_t bytes = 0;
  uint64_t content = fingerprint("");
  for (size_t at = 0; at < game.table.lines.size(); ++at) {
    const Line& line = game.table.lines[at];
    std::string text = bare_text(line.text);
    content = fingerprint(
        fmt::format("{} {} {} {}\n", line.timestamp, line.speaker, text, game.labels.at(at).veracity.value_or(-1)),
        content);
    content = fingerprint({reinterpret_cast<const char*>(line.numbers.data()), line.numbers.size() * sizeof(double)},
                          content);
    bytes += text.size();
    if (!text.empty() && (lines.empty() || text != lines.back())) lines.push_back(std::move(text));
  }
  // A game of a few words is the same as another only if its name and file say so too.
  if (bytes < kFewestBytes) content = fingerprint(game.id + fs::path(game.source).filename().string(), content);
  return {plain_id(game.id), fmt::format("{:016x}", content), hash_passages(lines), hash_long_lines(lines)};
}

Json print_json(const GamePrint& print) {
  return {{"id", print.id},
          {"content", print.content},
          {"passages", sample_json(print.passages)},
          {"long_lines", sample_json(print.long_lines)}};
}

GamePrint read_print(const Json& json, const std::string& place) {
  return {member_as<std::string>(json, "id", place), member_as<std::string>(json, "content", place),
          read_sample(member(json, "passages", place), place), read_sample(member(json, "long_lines", place), place)};
}

CopyFinder::CopyFinder(std::vector<const GamePrint*> known) : known_(std::move(known)) {
  for (size_t game = 0; game < known_.size(); ++game) {
    const GamePrint& print = *known_[game];
    if (print.content.empty()) {
      by_id_.emplace(print.id, game);
      continue;
    }
    if (!by_content_.contains(print.content)) {
      ++different_games_;
      for (const uint32_t hash : print.passages.hashes) passage_owners_.emplace_back(hash, game);
      for (const uint32_t hash : print.long_lines.hashes) line_owners_.emplace_back(hash, game);
    }
    by_content_.emplace(print.content, game);
  }
  std::ranges::sort(passage_owners_);
  std::ranges::sort(line_owners_);
  size_t repeats = 0;
  for (size_t at = 1; at < passage_owners_.size(); ++at)
    repeats += passage_owners_[at].first == passage_owners_[at - 1].first ? 1 : 0;
  constexpr size_t kRarely = 50;  // one in so many
  is_stock_talk_ = repeats * kRarely > passage_owners_.size();
}

std::map<size_t, size_t> CopyFinder::count_shared(const Owners& owners, const HashSample& sample, size_t most_owners) {
  std::map<size_t, size_t> shared;
  for (const uint32_t hash : sample.hashes) {
    const auto having = std::ranges::equal_range(owners, hash, {}, &Owners::value_type::first);
    if (having.size() > most_owners) continue;
    for (const auto& [same, owner] : having) ++shared[owner];
  }
  return shared;
}

std::vector<size_t> CopyFinder::find(const GamePrint& game) const {
  constexpr size_t kFewOwners = 2;
  constexpr size_t kFewestPassages = 5;
  constexpr size_t kFewestLines = 7;
  std::set<std::string> contents = {game.content};
  const std::map<size_t, size_t> rare_lines = count_shared(line_owners_, game.long_lines, kFewOwners);
  // A passage that many games have is a script, such as the moderator's, and no sign of a copy.
  for (const auto& [owner, shared] :
       count_shared(passage_owners_, game.passages, std::max(kFewOwners, different_games_ / 4))) {
    const HashSample& theirs = known_[owner]->passages;
    // Short games of stock phrases are alike by chance, so a short match needs more to go on.
    const bool is_whole = shared == std::max(theirs.count, game.passages.count) && !is_stock_talk_;
    const bool is_part = shared == std::min(theirs.count, game.passages.count) && rare_lines.contains(owner);
    if (is_whole || is_part || (shared >= kFewestPassages && 2 * shared > count_comparable(theirs, game.passages)))
      contents.insert(known_[owner]->content);
  }
  // Single lines are said again far more often, so it takes more of them, and rare ones.
  for (const auto& [owner, shared] : rare_lines) {
    if (4 * shared > 3 * count_comparable(known_[owner]->long_lines, game.long_lines) && shared >= kFewestLines)
      contents.insert(known_[owner]->content);
  }
  std::vector<size_t> found;
  const auto take = [&](const auto& index, const std::string& key) {
    for (auto [at, end] = index.equal_range(key); at != end; ++at) found.push_back(at->second);
  };
  for (const std::string& content : contents) take(by_content_, content);
  take(by_id_, game.id);
  return found;
}

}  // namespace miva
