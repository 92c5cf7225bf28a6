#pragma once

#include "data/formats/sheet.h"

namespace miva {

// Every sheet of a workbook that has a header. Where several do, each is a game, unless it has a game column.
Sheet read_xlsx(std::string_view bytes, const std::string& name, const Schema& schema);

}  // namespace miva
