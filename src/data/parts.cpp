#include "data/parts.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "data/corpus.h"
#include "data/corpus_files.h"

namespace miva {
namespace {

struct NamedEntry {
  fs::path path;
  std::string split;
  bool is_exact = false;  // "test.csv", as opposed to "mafia_test.csv"
};

NamedEntry read_name(const fs::path& path) {
  const std::string name = (fs::is_directory(path) ? path.filename() : path.stem()).string();
  std::vector<std::string> words;
  for (const std::string& word : name_words(name)) {
    const bool goes_on = word == "out" && !words.empty() && !split_of_word(words.back() + word).empty();
    (goes_on ? words.back() : words.emplace_back()) += word;
  }
  std::set<std::string> splits;
  for (const std::string& word : words) splits.insert(split_of_word(word));
  splits.erase("");
  // "train_and_test.csv" is a whole corpus.
  return {path, splits.size() == 1 ? *splits.begin() : "", !split_of_word(lower(name)).empty()};
}

// "mafiatest.csv" is a split, unlike "contest.csv", if there is a "mafiatrain.csv" beside it.
void read_joined_names(std::vector<NamedEntry>& entries) {
  std::map<std::string, NamedEntry*> unmarked;
  for (NamedEntry& entry : entries) {
    if (entry.split.empty()) unmarked[lower(entry.path.filename().string())] = &entry;
  }
  for (const auto& [name, train] : unmarked) {
    for (const char* word : {"dev", "val", "valid", "validation", "test"}) {
      const auto twin = unmarked.find(replace_all(name, "train", word));
      if (twin == unmarked.end() || twin->second == train) continue;
      train->split = "train";
      twin->second->split = split_of_word(word);
    }
  }
}

// The files of games, and the folders that are named as a split.
std::vector<NamedEntry> list_entries(const fs::path& folder, const Schema& schema) {
  std::vector<NamedEntry> entries;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    const NamedEntry entry = read_name(path);
    if (entry.is_exact) refuse_dead_link(path);
    if (!fs::is_directory(path) || entry.split.empty() || path.filename().string().starts_with('.')) continue;
    if (entry.is_exact || !game_files(path, schema).empty() || fs::is_directory(path / "labels"))
      entries.push_back(entry);
  }
  for (const fs::path& path : game_files(folder, schema)) entries.push_back(read_name(path));
  for (const fs::path& path : game_files(folder / "labels", schema)) entries.push_back(read_name(path));
  read_joined_names(entries);
  std::ranges::sort(entries, {}, &NamedEntry::path);
  return entries;
}

void add_files(const fs::path& entry, const Schema& schema, Part& part) {
  for (const fs::path& file : corpus_files(entry, schema)) {
    if (part.split == "train" && read_name(file).split == "test")
      refuse("{}: its name says test, and its folder says train; move or rename it", file.string());
    part.files.push_back(file);
  }
}

}  // namespace

std::vector<Part> find_parts(const fs::path& input, const Schema& schema) {
  const std::vector<NamedEntry> entries =
      fs::is_directory(input) ? list_entries(input, schema) : std::vector<NamedEntry>();
  // Dev and Val are also players, and a train is also a place to play in.
  const bool names_train = std::ranges::count(entries, "train", &NamedEntry::split) > 0;
  const auto decides = [&](const NamedEntry& entry) {
    return entry.is_exact || entry.split == "test" || (entry.split == "dev" && names_train);
  };
  // A lone file is the whole corpus, whatever it is called.
  const bool is_lone = entries.size() == 1 && !entries[0].is_exact;
  if (is_lone || std::ranges::none_of(entries, decides)) return {{"", corpus_files(input, schema)}};

  std::vector<Part> parts;
  for (const std::string split : {"train", "dev", "test"}) {
    std::vector<NamedEntry> named;
    std::ranges::copy_if(entries, std::back_inserter(named), [&](const NamedEntry& entry) {
      return entry.split == split || (entry.split.empty() && split == "train");
    });
    const auto exact = std::ranges::count_if(named, &NamedEntry::is_exact);
    if (exact > 1) refuse("{} has two files or folders called {}; remove one", input.string(), split);
    Part part{split};
    for (const NamedEntry& entry : named) {
      if (exact == 0 || entry.is_exact) add_files(entry.path, schema, part);
    }
    if (!part.files.empty()) parts.push_back(std::move(part));
  }
  return parts;
}

std::vector<Game> read_marked_games(const fs::path& input, const Schema& schema) {
  const std::vector<Part> parts = find_parts(input, schema);
  std::vector<fs::path> files;
  for (const Part& part : parts) files.insert(files.end(), part.files.begin(), part.files.end());
  note_skipped_files(input, files);
  std::vector<Game> games;
  for (const Part& part : parts) {
    if (!part.split.empty())
      note("{} is {}{}", part.split, part.files.front().string(),
           part.files.size() > 1 ? fmt::format(" and {} more", part.files.size() - 1) : "");
    for (Game& game : read_games(part.files, schema)) {
      if (!part.split.empty() && !game.split.empty() && game.split != part.split) {
        refuse("{}: the split of {} is {}, and by the files' names it is {}; move the game, or rename the files",
               game.source, game.id, game.split, part.split);
      }
      if (game.split.empty()) game.split = part.split;
      games.push_back(std::move(game));
    }
  }

  return games;
}

}  // namespace miva
