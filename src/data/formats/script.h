#pragma once

#include "data/formats/sheet.h"

namespace miva {

// A turn on each line, as "Ana: Hello.", "Ana (00:04): Hello." or with the time first. Other lines go on from the one
// above.
Sheet read_script(const TextFile& file);

// One for each turn, and one more if it has a time. None if the text is mostly something else, and one in all if it
// has the form of talk but not the sound.
size_t count_signs_of_script(const TextFile& file);

}  // namespace miva
