#include "data/formats/discord.h"

namespace miva {
namespace {

Csv::Header discord_header() { return {{{"AuthorID"}, {"Author"}, {"Date"}, {"Content"}}}; }

}  // namespace

bool is_discord_export(const TextFile& file) {
  return !file.schema.files.earlier_games && discord_header().missing_from(file.text).empty();
}

Sheet read_discord_export(const TextFile& file) {
  Sheet sheet(Csv::parse(file.text, file.name, discord_header()), file.schema);
  const size_t messages = sheet.rows().size();
  sheet.remove_rows_without(sheet.find(&Columns::line).value_or(0));
  if (const size_t wordless = messages - sheet.rows().size(); wordless > 0)
    sheet.notes.push_back(fmt::format("messages with no words, such as pictures, are left out ({})", wordless));
  return sheet;
}

}  // namespace miva
