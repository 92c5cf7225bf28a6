#pragma once

#include "data/formats/sheet.h"

namespace miva {

// ELAN's own file.
bool is_eaf(const TextFile& file);
Sheet read_eaf(const TextFile& file);

}  // namespace miva
