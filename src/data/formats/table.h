#pragma once

#include "data/formats/sheet.h"

namespace miva {

// CSV or TSV, with a header.
bool is_table(const TextFile& file);
Sheet read_table(const TextFile& file);

}  // namespace miva
