#pragma once

#include "base/csv.h"
#include "data/schema.h"

namespace miva {

// A transcript's cells, whatever it was stored as: CSV or TSV, JSON Lines (.jsonl, with an object for each line or, as
// the Diplomacy corpus has it, for each dialogue), or "Name (MM:SS): text" (.txt).
Csv parse_sheet(std::string_view text, const fs::path& path, const Columns& columns);
Csv read_sheet(const fs::path& path, const Columns& columns);
Csv parse_object_sheet(std::string_view text, const fs::path& path, const Columns& columns);  // JSON Lines, by any name

// One of the columns by the corpus's name for it, or else by ours.
std::optional<size_t> find_column(const Csv& sheet, const Columns& columns, std::string Columns::* which);

// A JSON value as a cell would hold it.
std::string cell_text(const nlohmann::ordered_json& value);

}  // namespace miva
