#include "data/corpora/fetch_videos.h"

#include <algorithm>

#include "base/error.h"
#include "base/progress.h"
#include "data/clock.h"
#include "data/corpora/protocol.h"
#include "data/corpus.h"
#include "hub/hub.h"

namespace miva {
namespace {

void add_videos(const std::vector<Game>& games, std::vector<std::string>& files) {
  for (const Game& game : games) {
    // Ego4D's recordings are named by UUIDs, and only its games come in numbered parts.
    const std::string recording = recording_of(game.id);
    if (recording.size() != 36 || std::ranges::count(recording, '-') != 4) {
      files.push_back(fmt::format("Youtube/videos/{}.mp4", plain_id(game.id)));
      continue;
    }
    Clock clock;
    for (const Line& line : game.table.lines) {
      if (line.seconds) clock.advance(*line.seconds);
    }
    for (int clip = 0; clip <= clock.clip(); ++clip)
      files.push_back(fmt::format("Ego4D/videos/{}_{}.mp4", game.id, clip + 1));
  }
}

bool looks_right(const std::string& file, const fs::path& draft) {
  const MappedFile mapped(draft);
  const std::string_view start = mapped.bytes().substr(0, 8);
  return file.ends_with(".json") ? start.starts_with('[') : start.ends_with("ftyp");
}

}  // namespace

void fetch_videos(const fs::path& data) {
  const Splits splits = read_protocol(data, /*shared_recordings=*/true);
  std::vector<std::string> files = {"Ego4D/split/test.json", "Youtube/split/val.json", "Youtube/split/test.json"};
  add_videos(splits.train, files);
  add_videos(splits.dev, files);
  for (const TestSet& test : splits.tests) add_videos(test.games, files);

  const fs::path folder = data / "werewolf-among-us";
  size_t absent = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    if (fs::exists(folder / files[i])) continue;
    const Request request = hub_request("datasets/bolinlai/Werewolf-Among-Us", "main", files[i]);
    note("downloading {} ({} of {})", files[i], i + 1, files.size());
    try {
      const Download got = download(request, folder);
      if (!looks_right(files[i], got.file->draft())) fail("{} gave something else, which was not kept", request.url);
      got.file->commit(folder / files[i]);
    } catch (const DownloadError& error) {
      if (error.status() != 404) throw;
      note("the hub has no {}", files[i]);
      ++absent;
    }
  }
  note("{} has {} of {} files", folder.string(), files.size() - absent, files.size());
  for (const char* corpus : {"Ego4D/videos", "Youtube/videos"}) {
    if (list_files(folder / corpus, ".mp4").empty())
      fail("the hub has none of {}; check HF_ENDPOINT and HF_TOKEN, or put the videos in {} yourself", corpus,
           (folder / corpus).string());
  }
}

}  // namespace miva
