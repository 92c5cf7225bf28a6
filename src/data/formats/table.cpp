#include "data/formats/table.h"

#include "base/text.h"

namespace miva {

bool is_table(const TextFile& file) { return Sheet::header(file.schema).missing_from(file.text).empty(); }

Sheet read_table(const TextFile& file) {
  const Csv::Header header = Sheet::header(file.schema);
  if (const auto missing = header.missing_from(file.text); !missing.empty()) {
    refuse(
        "{} has no column {}; add it to the header row, or give its name under corpus.columns in the config or columns "
        "in corpus.json",
        file.name, one_of(missing));
  }
  Sheet sheet(Csv::parse(file.text, file.name, header), file.schema);
  sheet.merges_cells = true;
  return sheet;
}

}  // namespace miva
