#pragma once

#include "data/formats/sheet.h"

namespace miva {

// An object for each line of talk or, as the Diplomacy corpus has it, for each dialogue.
Sheet read_json_lines(const TextFile& file);

// The same objects in one JSON list.
bool is_json_list(const TextFile& file);
Sheet read_json_list(const TextFile& file);

// A JSON value as a cell would hold it.
std::string cell_text(const nlohmann::ordered_json& value);

}  // namespace miva
