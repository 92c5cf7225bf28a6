#include "data/formats/xlsx.h"

#include <algorithm>

#include "base/text.h"
#include "data/formats/workbook.h"

namespace miva {
namespace {

// Leaves the header first, and as wide as the widest row. Gives whether there is one.
bool start_at_header(Worksheet& tab, const Schema& schema) {
  const Csv::Header header = Sheet::header(schema);
  const auto top =
      std::ranges::find_if(tab.rows, [&](const Csv::Row& row) { return header.missing_from(row).empty(); });
  tab.rows.erase(tab.rows.begin(), top);
  for (const Csv::Row& row : tab.rows)
    tab.rows.front().cells.resize(std::max(tab.rows.front().cells.size(), row.cells.size()));
  return !tab.rows.empty();
}

void mark_rows(Worksheet& tab, const std::string& name, const Schema& schema) {
  const bool names_games = Sheet(Csv(name, std::vector{tab.rows.front()}), schema).find(&Columns::game).has_value();
  const std::string game = fs::path(name).stem().string() + "-" + tab.name;
  for (Csv::Row& row : tab.rows) {
    row.tab = tab.name;
    if (!names_games) row.cells.insert(row.cells.begin(), &row == &tab.rows.front() ? Columns().game : game);
  }
}

}  // namespace

Sheet read_xlsx(std::string_view bytes, const std::string& name, const Schema& schema) {
  std::vector<Worksheet> tabs;
  std::vector<std::string> notes;
  for (Worksheet& tab : open_workbook(bytes, name)) {
    if (tab.rows.empty()) continue;
    if (start_at_header(tab, schema)) {
      tabs.push_back(std::move(tab));
    } else {
      notes.push_back(
          fmt::format("the sheet {} has no columns of speakers and lines, and is skipped", quote(tab.name)));
    }
  }
  if (tabs.empty()) {
    refuse(
        "{} has no sheet with the columns {} and {}; add them to the header row, or give their names under columns in "
        "corpus.json",
        name, schema.columns.speaker, schema.columns.line);
  }
  Csv cells(name, std::vector<Csv::Row>(1), "row");
  for (Worksheet& tab : tabs) {
    if (tabs.size() > 1) mark_rows(tab, name, schema);
    cells.append(Csv(name, std::move(tab.rows), "row"));
  }
  Sheet sheet(std::move(cells), schema);
  sheet.merges_cells = true;
  sheet.notes = notes;
  return sheet;
}

}  // namespace miva
