#pragma once

#include "data/formats/sheet.h"

namespace miva {

// ELAN's export as delimited text: a row for each annotation and no header, or a column for each tier.
bool is_elan_table(const TextFile& file);
Sheet read_elan_table(const TextFile& file);

}  // namespace miva
