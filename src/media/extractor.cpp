#include "media/extractor.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <opencv2/core/utility.hpp>
#include <ranges>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "data/corpora/benchmark_schema.h"
#include "data/corpus.h"
#include "data/formats/split_file.h"
#include "data/recordings.h"
#include "media/footage.h"
#include "media/lai_features.h"
#include "media/media.h"
#include "models/runtime.h"

namespace miva {
namespace {

using OnLine = std::function<void()>;

// Makes features from a folder of media. It may be used from several threads at once.
class Extractor {
 public:
  Extractor(std::span<const Game> games, const VideoSource& source, VideoSettings& settings)
      : settings_(settings),
        cache_(source.features),
        media_(source.videos.value_or(""), games),
        seats_(source.seats ? MediaFolder(*source.seats, games) : media_),
        is_for_voice_alone_(source.is_for_voice_alone) {
    const bool has_pictures = check(games);
    if (fs::is_directory(settings.encoder)) settings.encoder = fs::canonical(settings.encoder);
    if (!settings.detector_file.empty()) settings.detector_file = fs::absolute(settings.detector_file);
    if (settings.view == "npy") {
      for (const fs::path& file : media_.split_files()) {
        for (Game& game : read_split_file(file, benchmark_schema()))
          split_games_[plain_id(game.id)].push_back(std::move(game));
      }
    } else if (has_pictures) {
      load_models(settings, source.device);
    }
    settings_ = settings;
  }

  Extracted extract(const Game& game, const OnLine& on_line) const {
    if (settings_.view == "npy") {
      const auto npy = media_.npy(game.id);
      const auto same = split_games_.find(plain_id(game.id));
      const std::vector<int> ids = find_rec_ids(game, same == split_games_.end() ? std::vector<Game>() : same->second);
      if (!npy) return without_media(game);
      check_lai_features(*npy, ids);
      return through_cache(game, content_fingerprint(*npy, fingerprint(fmt::format("{}", ids))),
                           [&] { return read_lai_features(*npy, game.table, ids); });
    }
    const Footage footage = footage_of(game);
    const bool has_pictures = footage.has_pictures();
    if (!has_pictures && std::ranges::all_of(footage.sounds, std::logical_not())) return without_media(game);
    uint64_t print = fingerprint(fmt::format("{}", footage.seat_map), has_pictures ? weights_ : 0);
    for (const auto& clip : footage.clips)
      print = clip && cache_ ? content_fingerprint(*clip, print) : fingerprint("none", print);
    for (const auto& sound : footage.sounds) {
      if (sound && cache_ && (is_sound_file(*sound) || !has_pictures)) print = content_fingerprint(*sound, print);
    }
    const auto make = [&] {
      const Detector detector = has_pictures && settings_.view == "speaker" ? make_detector(settings_) : Detector();
      return watch_game(game.table, footage, settings_, detector, encoder_ ? &*encoder_ : nullptr, on_line);
    };
    // Features of the picture are not replaced by those of the sound alone, which is quickly heard again.
    if (auto file = has_pictures ? std::nullopt : stored(game);
        file && std::ranges::count(file->lines, Sighting::kSeen, &LineFeatures::sighting) > 0)
      return is_for_voice_alone_ ? Extracted{make()} : Extracted{std::move(file->lines), true};
    return through_cache(game, print, make);
  }

 private:
  void load_models(VideoSettings& settings, Device device) {
    if (!settings.image_encoder().empty()) {
      weights_ = content_fingerprint(encoder_.emplace(settings.image_encoder(), device).file(), 0);
      weights_ = fingerprint(encoder_->unusual_scaling(), weights_);
    }
    if (settings.view != "speaker") return;
    choose_detector(settings);
    weights_ = content_fingerprint(settings.detector_file, weights_);
    note("faces are found by {}", settings.detector);
    if (!settings.uses_landmarks()) return;
    for (const fs::path& file : landmark_files()) weights_ = content_fingerprint(file, weights_);
  }

  // Before any work, so that a slip in the last game's seat map does not show hours later. Gives whether any has video.
  bool check(std::span<const Game> games) const {
    std::map<fs::path, const Game*> owners;
    bool has_pictures = false;
    for (const Game& game : games) {
      const Footage footage = footage_of(game);
      has_pictures = has_pictures || footage.has_pictures();
      const std::array recordings = {footage.clips, footage.sounds};
      for (const auto& clip : recordings | std::views::join) {
        if (!clip || owners.emplace(*clip, &game).first->second == &game) continue;
        refuse("by its name, {} is the {} of both {} and {}; rename one of the games", clip->string(),
               is_sound_file(*clip) ? "sound" : "video", owners[*clip]->id, game.id);
      }
    }
    return has_pictures;
  }

  Footage footage_of(const Game& game) const {
    Footage footage;
    for (int clip = 0; clip < count_clips(game.table); ++clip) {
      footage.clips.push_back(is_for_voice_alone_ ? std::nullopt : media_.footage(game.id, clip));
      if (settings_.voice) footage.sounds.push_back(media_.sound(game.id, clip));
    }
    if (const auto path = seats_.seat_map(game.id)) {
      footage.seat_map = read_seat_map(*path, game.table);
      footage.seat_map_file = *path;
    }
    return footage;
  }

  std::optional<FeatureFile> stored(const Game& game) const {
    if (!cache_) return std::nullopt;
    for (const fs::path& path : cache_->candidates(game, settings_)) {
      try {
        FeatureFile file = read_features(path);
        if (file.is_of(game.table) && file.difference(settings_, game.table).empty()) return file;
      } catch (const NewerFormat&) {
        throw;
      } catch (const InputError&) {
        note("{} is damaged, and is passed over", path.string());
      }
    }
    return std::nullopt;
  }

  // Features outlive their video: a wrong or emptied --videos must not replace them with nothing.
  Extracted without_media(const Game& game) const {
    if (auto file = stored(game)) return {std::move(file->lines), true};
    return {GameFeatures(game.table.lines.size())};
  }

  Extracted through_cache(const Game& game, uint64_t print, const std::function<GameFeatures()>& make) const {
    const std::string sources = fmt::format("{:016x}", print);
    if (auto file = stored(game); file && file->sources == sources) return {std::move(file->lines), true};
    if (!cache_) return {make()};
    const fs::path path = feature_path(cache_->path(), game, settings_);
    write_features(path, {settings_, table_fingerprint(game.table, settings_.end_times), sources, make()});
    return {read_features(path).lines};  // which leaves the values on disk
  }

  VideoSettings settings_;
  std::optional<FeatureFolder> cache_;
  MediaFolder media_;
  MediaFolder seats_;
  bool is_for_voice_alone_;
  std::optional<ImageEncoder> encoder_;
  uint64_t weights_ = 0;
  std::map<std::string, std::vector<Game>> split_games_;  // by plain id
};

// Each model runs on one thread, so that features do not depend on the number of jobs.
void extract_all(std::span<const Game> games, const Extractor& extractor, int jobs,
                 const std::function<void(size_t, Extracted)>& take) {
  auto lines = static_cast<double>(count_lines(games));

  const Threads one(1);
  const int opencv_threads = cv::getNumThreads();
  cv::setNumThreads(0);
  Progress progress("extracting");
  std::mutex mutex;
  std::atomic<size_t> next = 0;
  double done = 0;
  const auto work = [&, &starters = context()] {
    const UseContext same(starters);
    const Threads one_here_too(1);
    for (size_t game = next++; game < games.size(); game = next++) {
      double counted = 0;
      Extracted result = extractor.extract(games[game], [&] {
        stop_if_asked();
        const std::scoped_lock lock(mutex);
        ++counted;
        progress.update(++done / lines, fmt::format("game {}/{}", std::min(next.load(), games.size()), games.size()));
      });
      const std::scoped_lock lock(mutex);
      lines -= static_cast<double>(result.features.size()) - counted;  // cached lines say nothing of the time left
      take(game, std::move(result));
    }
  };
  std::vector<std::future<void>> workers;
  while (workers.size() < std::min<size_t>(games.size(), jobs > 0 ? jobs : cv::getNumberOfCPUs())) {
    workers.push_back(std::async(std::launch::async, [&] {
      try {
        work();
      } catch (...) {
        next = games.size();
        throw;
      }
    }));
  }
  for (const auto& worker : workers) {
    // Python hears Ctrl-C only on the thread that called.
    while (worker.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) wants_stop();
  }
  cv::setNumThreads(opencv_threads);
  for (auto& worker : workers) worker.get();
}

}  // namespace

void fetch_video_models(VideoSettings& settings) {
  if (!settings.image_encoder().empty()) ImageEncoder{settings.image_encoder()};
  if (settings.view == "speaker") choose_detector(settings);
}

void extract_games(std::span<const Game> games, const VideoSource& source, VideoSettings& settings,
                   const std::function<void(size_t, Extracted)>& take) {
  extract_all(games, Extractor(games, source, settings), source.jobs, take);
}

}  // namespace miva
