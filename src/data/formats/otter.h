#pragma once

#include "data/formats/sheet.h"

namespace miva {

// Otter's text, with "Ana Marsh  0:04" on a line of its own above each turn.
Sheet read_otter(const TextFile& file);
size_t count_signs_of_otter(const TextFile& file);  // on the scale of `count_signs_of_script`

}  // namespace miva
