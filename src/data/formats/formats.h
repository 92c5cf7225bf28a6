#pragma once

#include "data/formats/sheet.h"

namespace miva {

// Tells the formats apart. To add one, write a reader that makes a `Sheet`, and give it a line in formats.cpp.

enum class FileKind : unsigned char { kGames, kPredictions, kOther };

// By its extension, or where that says little, by its text. A file of games may still turn out to be damaged.
FileKind kind_of_file(const fs::path& path, const Schema& schema);
bool holds_split(const fs::path& path, const Schema& schema);  // then it is no sheet; see `read_split_file`

Sheet parse_sheet(std::string_view bytes, const fs::path& path, const Schema& schema);
Sheet read_sheet(const fs::path& path, const Schema& schema);

}  // namespace miva
