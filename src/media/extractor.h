#pragma once

#include "media/extract.h"

namespace miva {

struct Extracted {
  GameFeatures features;
  bool cached = false;
};

// Makes each game's features from `source.videos`, and hands them to `take`, one call at a time.
void extract_games(std::span<const Game> games, const VideoSource& source, VideoSettings& settings,
                   const std::function<void(size_t game, Extracted)>& take);

}  // namespace miva
