#pragma once

#include "data/formats/sheet.h"

namespace miva {

// WebVTT, as Zoom, Teams and WhisperX write it.
bool is_webvtt(const TextFile& file);
Sheet read_webvtt(const TextFile& file);

}  // namespace miva
