// Takes the place of all that needs OpenCV and FFmpeg, and loads it from lib/miva/video.so when it is first called.
// Those are 200 libraries, which would cost every command a third of its start.

#include <dlfcn.h>

#include "base/context.h"
#include "base/error.h"
#include "media/video_calls.h"

namespace miva {
namespace {

const VideoCalls& video_calls() {
  static const VideoCalls* const calls = [] {
    const fs::path module = (context().installed / "../../lib/miva/video.so").lexically_normal();
    if (!module.is_absolute() || !fs::exists(module)) {
      refuse(
          "this miva was built without video (OpenCV), or has been moved away from its lib/miva/video.so; build one "
          "with `make`, or with -DMIVA_VIDEO=ON. What that one's `miva extract` writes, this one reads with "
          "--features");
    }
    void* library = ::dlopen(module.c_str(), RTLD_NOW);
    if (library == nullptr) fail("cannot load {}: {}; build miva again", module.string(), ::dlerror());
    return static_cast<const VideoCalls*>(::dlsym(library, "kMivaVideoCalls"));
  }();
  return *calls;
}

}  // namespace

void fetch_video_models(VideoSettings& settings) { video_calls().fetch_video_models(settings); }

void extract_games(std::span<const Game> games, const VideoSource& source, VideoSettings& settings,
                   const std::function<void(size_t, Extracted)>& take) {
  video_calls().extract_games(games, source, settings, take);
}

std::vector<PersonOnScreen> find_people(const std::vector<fs::path>& clips, VideoSettings& settings,
                                        const std::optional<fs::path>& preview_file) {
  return video_calls().find_people(clips, settings, preview_file);
}

std::vector<std::vector<std::string>> line_stills(const Game& game, const MediaFolder& media, int count) {
  return video_calls().line_stills(game, media, count);
}

}  // namespace miva
