#pragma once

#include "cli/video_arguments.h"
#include "models/spec.h"

namespace miva {

constexpr const char* kModelHelp = "A run folder or an export";
constexpr const char* kInputHelp = "A transcript, a split file, a folder of them, or a corpus such as mida/ego4d";

// The games of `input` as this model reads them, with video if it is given.
std::vector<Game> read_games_for(const ModelSpec& spec, const std::string& input, const VideoSource& video);

}  // namespace miva
