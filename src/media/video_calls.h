#pragma once

#include "media/extractor.h"
#include "media/people.h"
#include "media/stills.h"

namespace miva {

// All that the rest of miva asks of the code that needs OpenCV and FFmpeg.
struct VideoCalls {
  decltype(&miva::fetch_video_models) fetch_video_models;
  decltype(&miva::extract_games) extract_games;
  decltype(&miva::find_people) find_people;
  decltype(&miva::line_stills) line_stills;
};

extern "C" const VideoCalls kMivaVideoCalls;

}  // namespace miva
