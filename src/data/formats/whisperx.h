#pragma once

#include "data/formats/sheet.h"

namespace miva {

// What WhisperX writes with --diarize. Its subtitles are read as any others are.
bool is_whisperx_json(const TextFile& file);
Sheet read_whisperx_json(const TextFile& file);

bool is_whisperx_text(const TextFile& file);
Sheet read_whisperx_text(const TextFile& file);

}  // namespace miva
