#pragma once

#include <string>
#include <vector>

#include "data/game.h"
#include "media/media.h"

namespace miva {

// For each line, up to `count` JPEGs of the whole picture, from evenly spaced moments of its own window and in order. A
// line without a time or without video has none.
std::vector<std::vector<std::string>> line_stills(const Game& game, const MediaFolder& media, int count);

}  // namespace miva
