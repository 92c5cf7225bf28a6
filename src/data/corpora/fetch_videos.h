#pragma once

#include "base/files.h"

namespace miva {

// Downloads, into `data`/werewolf-among-us, the videos that it lacks of the protocol's games, and the split files that
// give test lines their Rec_Ids. A file that the hub does not have is reported and skipped, but it is an error if
// Ego4D or YouTube is left with no video. `data` must hold the games.
void fetch_videos(const fs::path& data);

}  // namespace miva
