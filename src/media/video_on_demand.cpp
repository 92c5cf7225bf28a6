// Takes the place of all that needs OpenCV, in a build without it.

#include "base/error.h"
#include "media/extractor.h"
#include "media/people.h"
#include "media/stills.h"

namespace miva {
namespace {

[[noreturn]] void refuse_video() {
  refuse(
      "this miva was built without video (OpenCV); build one with `make`, or with -DMIVA_VIDEO=ON. What that one's "
      "`miva extract` writes, this one reads with --features");
}

}  // namespace

void fetch_video_models(VideoSettings& /*settings*/) { refuse_video(); }

void extract_games(std::span<const Game> /*games*/, const VideoSource& /*source*/, VideoSettings& /*settings*/,
                   const std::function<void(size_t, Extracted)>& /*take*/) {
  refuse_video();
}

std::vector<PersonOnScreen> find_people(const std::vector<fs::path>& /*clips*/, VideoSettings& /*settings*/,
                                        const std::optional<fs::path>& /*preview_file*/) {
  refuse_video();
}

std::vector<std::vector<std::string>> line_stills(const Game& /*game*/, const MediaFolder& /*media*/, int /*count*/) {
  refuse_video();
}

}  // namespace miva
