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
std::vector<uint32_t> hash_passages(const std::vector<std::string>& lines) {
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
  return {hashes.begin(), hashes.end()};
}

bool is_copy(const GamePrint& known, const GamePrint& game, size_t shared) {
  constexpr size_t kFewestShared = 5;
  const bool is_sample = known.passages.size() < known.passage_count;
  const auto comparable =
      is_sample ? std::ranges::upper_bound(game.passages, known.passages.back()) : game.passages.end();
  const size_t smaller = std::min<size_t>(known.passages.size(), comparable - game.passages.begin());
  return 2 * shared > smaller && shared >= std::min({kFewestShared, known.passage_count, game.passage_count});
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
    if (!text.empty()) lines.push_back(std::move(text));
  }
  // A game of a few words is the same as another only if its name and file say so too.
  if (bytes < kFewestBytes) content = fingerprint(game.id + fs::path(game.source).filename().string(), content);
  GamePrint print{plain_id(game.id), fmt::format("{:016x}", content), hash_passages(lines)};
  print.passage_count = print.passages.size();
  return print;
}

Json print_json(const GamePrint& print) {
  constexpr size_t kMostStored = 64;
  std::string sample;
  for (size_t i = 0; i < std::min(kMostStored, print.passages.size()); ++i)
    sample += fmt::format("{:0{}x}", print.passages[i], kDigits);
  return {{"id", print.id}, {"content", print.content}, {"passages", print.passage_count}, {"sample", sample}};
}

GamePrint read_print(const Json& json, const std::string& place) {
  GamePrint print{.id = member_as<std::string>(json, "id", place),
                  .content = member_as<std::string>(json, "content", place),
                  .passage_count = member_as<size_t>(json, "passages", place)};
  const auto sample = member_as<std::string>(json, "sample", place);
  for (size_t at = 0; at + kDigits <= sample.size(); at += kDigits)
    std::from_chars(sample.data() + at, sample.data() + at + kDigits, print.passages.emplace_back(), 16);
  return print;
}

CopyFinder::CopyFinder(std::vector<const GamePrint*> known) : known_(std::move(known)) {
  size_t different = 0;
  for (size_t game = 0; game < known_.size(); ++game) {
    const GamePrint& print = *known_[game];
    if (print.content.empty()) {
      by_id_.emplace(print.id, game);
      continue;
    }
    if (!by_content_.contains(print.content)) {
      ++different;
      for (const uint32_t passage : print.passages) owners_.emplace_back(passage, game);
    }
    by_content_.emplace(print.content, game);
  }
  std::ranges::sort(owners_);
  // What more games than this share is a script, such as the moderator's, and no sign of a copy.
  most_owners_ = std::max<size_t>(2, different / 4);
}

std::vector<size_t> CopyFinder::find(const GamePrint& game) const {
  std::map<size_t, size_t> shared;
  for (const uint32_t passage : game.passages) {
    const auto owners = std::ranges::equal_range(owners_, passage, {}, &std::pair<uint32_t, uint32_t>::first);
    if (owners.size() > most_owners_) continue;
    for (const auto& [same, owner] : owners) ++shared[owner];
  }
  std::set<std::string> contents = {game.content};
  for (const auto& [owner, count] : shared) {
    if (is_copy(*known_[owner], game, count)) contents.insert(known_[owner]->content);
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
