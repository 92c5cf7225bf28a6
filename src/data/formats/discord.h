#pragma once

#include "data/formats/sheet.h"

namespace miva {

// DiscordChatExporter's CSV.
bool is_discord_export(const TextFile& file);
Sheet read_discord_export(const TextFile& file);

}  // namespace miva
