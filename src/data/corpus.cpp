#include "data/corpus.h"

#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/text.h"
#include "data/record.h"
#include "data/split_file.h"
#include "data/transcript.h"

namespace miva {
namespace {

constexpr const char* kFormat = "miva-corpus";
constexpr int kVersion = 1;

fs::path records_folder(const fs::path& corpus) { return corpus / "metadata" / "vote_outcome"; }

// A transcript in a corpus's labels/ folder has its record in metadata/, under its recording's name.
void attach_record(const fs::path& transcript, Game& game) {
  const fs::path folder = fs::absolute(transcript).lexically_normal().parent_path();
  const size_t cut = game.id.rfind("_Game");
  if (folder.filename() != "labels" || cut == std::string::npos) return;
  const std::string key = game.id.substr(cut + 1);
  for (const std::string& name :
       {game.id.substr(0, cut), recording_of(game.id), percent_encode(recording_of(game.id))}) {
    const fs::path path = records_folder(folder.parent_path()) / (name + ".json");
    if (!fs::exists(path)) continue;
    const Json records = read_json(path);
    if (records.contains(key)) read_record(records[key], fmt::format("{}, {}", path.string(), key), game);
    return;
  }
}

std::vector<fs::path> corpus_files(const fs::path& input) {
  if (!fs::exists(input)) refuse("{} does not exist; name a transcript or a folder of them", input.string());
  if (!fs::is_directory(input)) return {input};
  is_simulated_corpus(input);  // refuses a corpus from a newer release
  const fs::path folder = fs::is_directory(input / "labels") ? input / "labels" : input;
  std::vector<fs::path> files = list_files(folder, ".csv");
  std::ranges::copy(list_files(folder, ".tsv"), std::back_inserter(files));
  if (files.empty()) files = list_files(folder, ".json");
  if (files.empty()) {
    refuse("{} holds no .csv, .tsv or .json file; name a folder of transcripts, or a corpus such as mida/ego4d",
           folder.string());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::vector<Game> read_corpus(const fs::path& input, const Schema& schema) {
  std::vector<Game> games;
  for (const fs::path& path : corpus_files(input)) {
    if (lower(path.extension().string()) == ".json") {
      std::ranges::move(read_split_file(path, schema), std::back_inserter(games));
    } else {
      games.push_back(read_transcript(path, schema));
      attach_record(path, games.back());
    }
  }
  if (games.empty()) refuse("{} holds no games; name a transcript or a folder of them", input.string());
  std::map<std::string, const Game*> seen;
  for (const Game& game : games) {
    if (const auto [first, is_new] = seen.emplace(plain_id(game.id), &game); !is_new) {
      refuse("the game {} is in both {} and {}; remove or rename one", game.id, first->second->source, game.source);
    }
  }
  return games;
}

void write_simulated_corpus(const std::vector<Game>& games, const Schema& schema, const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    refuse("{} already exists; choose a new folder", folder.string());
  }
  Json header = format_header(kFormat, kVersion);
  header["simulated"] = true;
  write_json(folder / "corpus.json", header);

  std::map<std::string, Json> records;
  for (const Game& game : games)
    records[recording_of(game.id)][game.id.substr(game.id.rfind('_') + 1)] = record_json(game);
  for (const auto& [recording, json] : records) write_json(records_folder(folder) / (recording + ".json"), json);
  for (const Game& game : games) write_file(folder / "labels" / (game.id + ".csv"), transcript_csv(game, schema));
}

bool is_simulated_corpus(const fs::path& folder) {
  const fs::path path = folder / "corpus.json";
  if (!fs::is_regular_file(path)) return false;
  const Json json = read_json(path);
  if (!json.contains("format")) return false;
  check_format(json, kFormat, kVersion, path.string());
  return member_or(json, "simulated", false, path.string());
}

std::string plain_id(std::string_view id) { return percent_decode(id); }

std::string recording_of(std::string_view id) { return plain_id(id.substr(0, id.rfind("_Game"))); }

}  // namespace miva
