#pragma once

#include <string>

#include "base/files.h"
#include "data/formats/sheet.h"
#include "data/game.h"
#include "data/schema.h"

namespace miva {

// The games of a sheet: one, or several if it has a game column. Only Speaker and Line are required, and Explanation
// is never read.
std::vector<Game> sheet_games(const Sheet& sheet, const Schema& schema);
std::vector<Game> read_transcripts(const fs::path& path, const Schema& schema);
Game read_transcript(const fs::path& path, const Schema& schema);  // refuses a file of several games

// A cell of numeric state. One that is empty, NA or infinite was not measured, and gives NaN.
double parse_state_number(std::string_view cell, const std::string& what);

std::string transcript_csv(const Game& game, const Schema& schema);

}  // namespace miva
