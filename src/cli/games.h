#pragma once

#include "cli/file_arguments.h"
#include "cli/video_arguments.h"
#include "infer/transcripts.h"

namespace miva {

constexpr const char* kModelHelp = "A run folder or an export";
constexpr const char* kInputHelp = "A transcript, a split file, a folder of them, or a corpus such as mida/ego4d";

}  // namespace miva
