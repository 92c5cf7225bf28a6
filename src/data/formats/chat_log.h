#pragma once

#include "data/formats/turns.h"

namespace miva {

// A line that starts with its time: "[00:04] Ana: Hello.", "20:15:04 <Ana> Hello.", and as WhatsApp and Zoom save a
// chat.
std::optional<Turn> open_logged_turn(std::string_view line);

// Makes a speaker and a channel of "From Ana to Bo (direct message)", "Ana -> Bo" and "Ana (whisper)".
void read_addressee(Turn& turn);

// Takes "(00:04)" or "[00:04 - 00:06]" off the front of `text`, into `turn`.
bool take_bracketed_time(std::string_view& text, Turn& turn);

}  // namespace miva
