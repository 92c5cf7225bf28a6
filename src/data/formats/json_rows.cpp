#include "data/formats/json_rows.h"

#include <map>

#include "base/json.h"
#include "base/text.h"
#include "data/formats/turns.h"
#include "data/labels.h"

namespace miva {
namespace {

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

class ObjectRows {
 public:
  ObjectRows(const TextFile& file, const char* unit) : file_(file), unit_(unit) {}

  std::string place(int number) const { return fmt::format("{}, {} {}", file_.name, unit_, number); }

  void add(const Json& json, int number) {
    if (!json.is_object())
      refuse(R"({}: expected an object such as {{"Speaker": "Ana", "Line": "Hello."}})", place(number));
    if (!json.contains("messages") || !json.contains("speakers")) return add_line(json, number);
    const std::string game = fmt::format("{}-{}", fs::path(file_.name).stem().string(), number);
    for (const Json& message : diplomacy_messages(json, game, place(number))) add_line(message, number);
  }

  Sheet sheet() && {
    if (const auto missing = Sheet::header(file_.schema).missing_from(rows_.front()); !missing.empty()) {
      refuse("{} has no key {}; add it to each line, or give its name under corpus.columns in the config", file_.name,
             one_of(missing));
    }
    return {Csv(file_.name, std::move(rows_), unit_), file_.schema};
  }

 private:
  void add_line(const Json& object, int number) {
    Csv::Row row{.number = number};
    for (const auto& [key, value] : object.items()) {
      const auto [column, is_new] = columns_.emplace(snake_case(key), columns_.size());
      if (is_new) rows_[0].cells.push_back(key.empty() ? "_" : key);
      if (columns_.size() > Csv::kMostColumns)
        refuse("{}: more than {} different keys; give each line the same ones", place(number), Csv::kMostColumns);
      row.cells.resize(columns_.size());
      row.cells[column->second] = cell_text(value);
    }
    rows_.push_back(std::move(row));
  }

  const TextFile& file_;
  const char* unit_;
  std::vector<Csv::Row> rows_ = {{.number = 1}};
  std::map<std::string, size_t> columns_;
};

}  // namespace

Sheet read_json_lines(const TextFile& file) {
  ObjectRows rows(file, "line");
  for (const TextLine& line : text_lines(file.text))
    rows.add(parse_json(line.text, rows.place(line.number)), line.number);
  return std::move(rows).sheet();
}

bool is_json_list(const TextFile& file) {
  const std::string_view text = trim(file.text);
  if (!text.starts_with('[') || !trim(text.substr(1)).starts_with('{')) return false;
  Csv::Row quoted;
  for (const std::string_view part : split(text.substr(0, text.find("},")), "\"")) quoted.cells.emplace_back(part);
  return Sheet::header(file.schema).missing_from(quoted).empty();
}

Sheet read_json_list(const TextFile& file) {
  ObjectRows rows(file, "item");
  for (int number = 1; const Json& json : parse_json(file.text, file.name)) rows.add(json, number++);
  return std::move(rows).sheet();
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
