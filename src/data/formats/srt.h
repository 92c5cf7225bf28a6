#pragma once

#include "data/formats/sheet.h"

namespace miva {

// SubRip subtitles.
bool is_srt(const TextFile& file);
Sheet read_srt(const TextFile& file);

}  // namespace miva
