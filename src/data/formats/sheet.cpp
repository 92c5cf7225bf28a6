#include "data/formats/sheet.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "data/labels.h"

namespace miva {
namespace {

// With any line ending. Lines are numbered from 1, and blank ones are passed over.
void for_each_line(std::string_view text, const std::function<void(std::string_view, int)>& take) {
  for (int number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    if (const std::string_view line = trim(text.substr(0, end)); !line.empty()) take(line, number);
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
}

// Peskov et al.'s parallel lists, as an object for each message. What the receiver thought of it is left out.
Json diplomacy_messages(const Json& dialogue, const std::string& game, const std::string& place) {
  Json lines = Json::array();
  const auto messages = member_as<std::vector<std::string>>(dialogue, "messages", place);
  for (const std::string& message : messages) lines.push_back({{"game", game}, {"Line", message}});
  for (const auto& [theirs, ours] : {std::pair{"speakers", "Speaker"},
                                     {"sender_labels", "Truthfulness"},
                                     {"game_score", "game_score"},
                                     {"game_score_delta", "game_score_delta"}}) {
    if (!dialogue.contains(theirs)) continue;
    const Json& values = dialogue[theirs];
    if (!values.is_array() || values.size() != messages.size())
      refuse("{}: {} must be a list as long as messages", place, theirs);
    for (size_t i = 0; i < messages.size(); ++i) lines[i][ours] = values[i];
  }
  return lines;
}

Csv parse_json_lines(std::string_view text, const fs::path& path) {
  std::vector<Csv::Row> rows = {{.number = 1}};
  std::map<std::string, size_t> columns;
  const auto add = [&](const Json& object, int number, const std::string& place) {
    Csv::Row row{.number = number};
    for (const auto& [key, value] : object.items()) {
      const auto [column, is_new] = columns.emplace(snake_case(key), columns.size());
      if (is_new) rows[0].cells.push_back(key.empty() ? "_" : key);
      if (columns.size() > Csv::kMostColumns)
        refuse("{}: more than {} different keys; give each line the same ones", place, Csv::kMostColumns);
      row.cells.resize(columns.size());
      row.cells[column->second] = cell_text(value);
    }
    rows.push_back(std::move(row));
  };
  for_each_line(text, [&](std::string_view line, int number) {
    const std::string place = fmt::format("{}, line {}", path.string(), number);
    const Json json = parse_json(line, place);
    if (!json.is_object()) refuse(R"({}: expected an object such as {{"Speaker": "Ana", "Line": "Hello."}})", place);
    if (!json.contains("messages") || !json.contains("speakers")) return add(json, number, place);
    for (const Json& message : diplomacy_messages(json, fmt::format("{}-{}", path.stem().string(), number), place))
      add(message, number, place);
  });
  return {path.string(), std::move(rows)};
}

// The speaker, time and text of "Ana (01:30): Hello." or "Ana: Hello."
std::optional<std::vector<std::string>> parse_turn(std::string_view line) {
  constexpr size_t kLongestHead = 80;
  const size_t end = line.substr(0, kLongestHead).find_first_of(":([");
  if (end == std::string_view::npos || end == 0) return std::nullopt;
  std::string_view name = line.substr(0, end);
  std::string_view time;
  size_t colon = end;
  if (line[end] != ':') {
    const size_t head = std::min(line.find("):"), line.find("]:"));
    if (head > kLongestHead) return std::nullopt;
    const size_t open = line.find_last_of("([", head);
    colon = head + 1;
    time = trim(line.substr(open + 1, head - open - 1));
    if (time.find_first_of("0123456789") != 0) time = {};  // "Ana (host): ..."
    name = line.substr(0, time.empty() ? colon : open);
  }
  return std::vector{std::string(trim(name)), std::string(time), std::string(trim(line.substr(colon + 1)))};
}

Csv parse_script(std::string_view text, const fs::path& path) {
  // Where turns have times, "Note: ..." without one is a title or goes on from the line above.
  size_t timed = 0;
  size_t untimed = 0;
  for_each_line(text, [&](std::string_view line, int) {
    if (const auto turn = parse_turn(line)) ++((*turn)[1].empty() ? untimed : timed);
  });
  std::vector<Csv::Row> rows = {{1, {"Speaker", "Timestamp", "Line"}}};
  std::set<std::string> speakers;
  for_each_line(text, [&](std::string_view line, int number) {
    auto turn = parse_turn(line);
    if (turn && (!(*turn)[1].empty() || timed < untimed || speakers.contains(turn->front()))) {
      speakers.insert(turn->front());
      rows.push_back({number, std::move(*turn)});
    } else if (rows.size() > 1) {
      std::string& said = rows.back().cells.back();
      said.append(said.empty() ? "" : " ").append(line);
    }
  });
  if (rows.size() == 1)
    refuse("{} has no line like \"Name (MM:SS): text\", and no header with Speaker and Line; add either",
           path.string());
  return {path.string(), std::move(rows)};
}

Csv parse_table(std::string_view text, const fs::path& path, const Columns& columns) {
  try {
    return {text, path.string(), {columns.speaker, columns.line}};
  } catch (const MissingColumn& error) {
    try {
      return {text, path.string(), {Columns().speaker, Columns().line}};
    } catch (const MissingColumn&) {
      if (lower(path.extension().string()) == ".txt") return parse_script(text, path);
      refuse("{}, or give its name under corpus.columns in the config", error.what());
    }
  }
}

}  // namespace

Csv parse_object_sheet(std::string_view text, const fs::path& path, const Columns& columns) {
  Csv sheet = parse_json_lines(text, path);
  for (const auto which : {&Columns::speaker, &Columns::line}) {
    if (find_column(sheet, columns, which)) continue;
    refuse("{} has no key {}; add it to each line, or give its name under corpus.columns in the config", path.string(),
           columns.*which);
  }
  return sheet;
}

Csv parse_sheet(std::string_view text, const fs::path& path, const Columns& columns) {
  const std::string extension = lower(path.extension().string());
  const bool has_objects = extension == ".jsonl" || extension == ".ndjson";
  return has_objects ? parse_object_sheet(text, path, columns) : parse_table(text, path, columns);
}

Csv read_sheet(const fs::path& path, const Columns& columns) { return parse_sheet(read_text(path), path, columns); }

std::optional<size_t> find_column(const Csv& sheet, const Columns& columns, std::string Columns::* which) {
  if ((columns.*which).empty()) return std::nullopt;
  for (const std::string& name : {columns.*which, Columns().*which}) {
    if (const auto column = sheet.column(name)) return column;
  }
  return which == &Columns::game ? sheet.column("game_id") : std::nullopt;
}

std::string cell_text(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_string()) return std::string(trim(replace_all(value.get_ref<const std::string&>(), {"\0", 1}, "")));
  if (!value.is_array()) return std::string(trim(json_text(value, -1)));
  std::string text = value.empty() ? kNoStrategy : "";
  for (const Json& item : value) text += (text.empty() ? "" : ", ") + cell_text(item);
  return text;
}

}  // namespace miva
