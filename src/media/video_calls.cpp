#include "media/video_calls.h"

namespace miva {

const VideoCalls kMivaVideoCalls{fetch_video_models, extract_games, find_people, line_stills};

}  // namespace miva
