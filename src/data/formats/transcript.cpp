#include "data/formats/transcript.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "base/csv.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/unicode.h"
#include "data/formats/formats.h"
#include "data/formats/label_columns.h"
#include "data/formats/time_columns.h"
#include "data/formats/turns.h"
#include "data/labels.h"
#include "data/limits.h"
#include "data/timestamps.h"

namespace miva {
namespace {

std::string game_id(const fs::path& path) {
  std::string stem = path.stem().string();
  for (const std::string_view prefix : {"labeled_ego4d_", "youtube_"}) {
    if (stem.starts_with(prefix) && stem.find("_Game") != std::string::npos) return stem.substr(prefix.size());
  }
  return stem;
}

std::string split_named(std::string_view cell, const std::string& place) {
  std::string split = split_of_word(lower(cell));
  if (split.empty() && !cell.empty()) refuse("{}: the split is {}; expected train, dev or test", place, quote(cell));
  return split;
}

// Those of the schema's numbers, or none if the sheet has none of them.
std::vector<std::optional<size_t>> number_columns(const Csv& sheet, const Schema& schema) {
  std::vector<std::optional<size_t>> columns;
  std::vector<std::string> lacking;
  for (const std::string& name : schema.numbers) {
    columns.push_back(sheet.column(name));
    if (!columns.back()) lacking.push_back(name);
  }
  if (!lacking.empty()) note("{} has no column {}, so that number is taken as unknown", sheet.name(), one_of(lacking));
  if (std::ranges::all_of(columns, std::logical_not())) columns.clear();
  return columns;
}

std::string_view filled(std::string_view cell) { return is_missing(cell) ? "" : cell; }

// Sorts a sheet's rows into games, and within each into lines, events and private rows.
class GameReader {
 public:
  GameReader(const Sheet& sheet, const Schema& schema)
      : sheet_(sheet),
        schema_(schema),
        labels_(sheet, schema),
        numbers_(number_columns(sheet, schema)),
        times_(read_times(sheet, schema.files)) {
    for (const auto& [from, to] : schema.files.speakers) names_[folded(trim(from))] = trim(to);
  }

  std::vector<Game> read() && {
    // A date's time counts from its game's first, so all rows are seen before any is read.
    std::string id = game_id(sheet_.name());
    std::vector<Draft*> owners;
    for (size_t at = 0; at < times_.size(); ++at) {
      const std::string_view named = sheet_.rows()[at][game_];
      if (named.empty() && game_ && at > 0 && sheet_.rows()[at].opens_part)
        refuse("{}: this part of the table names no game, and the one above does; give it a game column",
               sheet_.place(sheet_.rows()[at]));
      if (!named.empty()) id = named;  // merged cells are saved as empty below their first row
      Draft& draft = drafts_.try_emplace(id, games_.size()).first->second;
      if (draft.number == games_.size()) start_game(id, sheet_.rows()[at]);
      if (times_[at].is_dated) draft.origin = std::min(draft.origin, times_[at].start.value_or(0));
      owners.push_back(&draft);
    }
    for (size_t at = 0; at < owners.size(); ++at) {
      check_exported_order(sheet_.rows()[at], *owners[at]);
      add_row(at, *owners[at]);
    }
    if (carried_ > 0)
      note("{}: rows with an empty {} go on with the turn above ({})", sheet_.name(), title(speaker_), carried_);
    for (const Game& game : games_) {
      if (game.table.lines.empty()) refuse_silent(game);
    }
    return std::move(games_);
  }

 private:
  struct Draft {
    size_t number = 0;  // in `games_`
    GameLimits limits;
    double origin = INFINITY;
    std::string speaker;  // of the turn above, and its channel
    std::string channel;
    int line_id = 0;
  };

  // The lines of `miva data export` are often shuffled to train on. Each would then get the wrong lines before it.
  void check_exported_order(const Csv::Row& row, Draft& draft) const {
    const auto id = parse_whole(row[exported_id_]);
    if (id && *id < std::exchange(draft.line_id, *id))
      refuse("{}: line_id goes back to {} within its game; sort the rows by game_id and line_id", sheet_.place(row),
             *id);
  }

  std::string title(std::optional<size_t> column) const { return column ? sheet_.titles()[*column] : ""; }

  void start_game(const std::string& id, const Csv::Row& row) {
    games_.push_back({.id = id,
                      .source = sheet_.name(),
                      .is_named_in_file = game_.has_value(),
                      .split = split_named(row[split_], sheet_.place(row))});
  }

  [[noreturn]] void refuse_silent(const Game& game) const {
    const bool is_private = !game.secrets.private_rows.empty();
    refuse(R"({}: the game {} has no line of public talk, since a row with a cell under {} is {}. Empty that cell )"
           R"(for such lines or, if the column means something else, set columns.{} to "" in corpus.json)",
           sheet_.name(), quote(game.id), title(is_private ? channel_ : event_), is_private ? "private" : "an event",
           is_private ? "channel" : "event");
  }

  std::string name_of(std::string_view speaker, const Game& game) const {
    if (names_.empty()) return std::string(speaker);
    auto found = names_.find(folded(game.id + "/").append(folded(speaker)));
    if (found == names_.end()) found = names_.find(folded(speaker));
    return found == names_.end() ? std::string(speaker) : found->second;
  }

  Line line_of(size_t at, const Draft& draft, const std::string& place) const {
    const Csv::Row& row = sheet_.rows()[at];
    const RowTime& time = times_[at];
    Line line{name_of(row[speaker_], games_[draft.number]), std::string(row[text_]), time.text, time.start, time.end};
    if (time.is_dated) {
      for (std::optional<double>* moment : {&line.seconds, &line.end}) {
        if (*moment) *moment = std::round(1000 * (**moment - draft.origin)) / 1000;
      }
      line.timestamp = exact_timestamp(line.seconds.value_or(0));
    }
    for (size_t i = 0; i < numbers_.size(); ++i)
      line.numbers.push_back(parse_state_number(row[numbers_[i]], place + ": " + schema_.numbers[i]));
    return line;
  }

  void keep_secret(const Csv::Row& row, std::optional<size_t> column, const char* key, const std::string& speaker,
                   std::map<std::string, std::string>& secrets) const {
    const std::string_view cell = filled(row[column]);
    if (cell.empty() || speaker.empty()) return;
    const std::string& first = secrets.emplace(speaker, cell).first->second;
    if (folded(first) == folded(cell)) return;
    refuse(
        R"({}: the {} of {} is {} here and {} above; give each player one in a game or, if the column means something else, set columns.{} to "" in corpus.json)",
        sheet_.place(row), title(column), quote(speaker), quote(cell), quote(first), key);
  }

  void add_row(size_t at, Draft& draft) {
    const Csv::Row& row = sheet_.rows()[at];
    const std::string place = sheet_.place(row);
    Game& game = games_[draft.number];
    if (!row[split_].empty() && split_named(row[split_], place) != game.split) {
      refuse("{}: the game {} is in two splits; keep each game whole, and give different games different names", place,
             quote(game.id));
    }
    Event event{.kind = std::string(filled(row[event_])),
                .line = line_of(at, draft, place),
                .lines_before = game.table.lines.size(),
                .row = at};
    Line& line = event.line;
    std::string channel(row[channel_] == "?" ? "?" : filled(row[channel_]));
    if (!schema_.files.earlier_games && sheet_.merges_cells) {
      if (line.speaker == "NA") line.speaker.clear();  // as R writes an empty cell
      if (row.opens_part) draft.speaker.clear();
      if (!line.speaker.empty() && std::ranges::count_if(row.cells, std::not_fn(&std::string::empty)) == 1 &&
          !looks_like_name(line.speaker))
        refuse("{}: {} is all that the row holds; join it to the row above, or remove it", place, quote(line.speaker));
    }
    if (event.kind.empty() && line.speaker.empty()) {
      if (!sheet_.merges_cells || draft.speaker.empty() || line.text.empty())
        refuse("{}: {} is empty; name who says the line", place, title(speaker_));
      line.speaker = draft.speaker;
      if (channel.empty()) channel = draft.channel;
      ++carried_;
    }
    draft.speaker = event.kind.empty() ? line.speaker : "";
    draft.channel = channel;
    draft.limits.admit(line, place);
    keep_secret(row, team_, "team", line.speaker, game.secrets.teams);
    keep_secret(row, role_, "role", line.speaker, game.secrets.roles);
    if (event.kind.empty() && channel.empty()) {
      game.table.lines.push_back(std::move(line));
      game.labels.push_back(labels_.read(row));
      game.rows.push_back(at);
      return;
    }
    for (const std::string_view target : split(filled(row[targets_]), ",;|")) {
      if (!trim(target).empty()) event.targets.push_back(name_of(trim(target), game));
    }
    event.outcome = filled(row[outcome_]);
    if (channel.empty()) return game.table.events.push_back(std::move(event));
    game.secrets.private_rows.push_back({std::move(channel), std::move(event), labels_.read(row)});
  }

  const Sheet& sheet_;
  const Schema& schema_;
  LabelColumns labels_;
  std::vector<std::optional<size_t>> numbers_;
  std::vector<RowTime> times_;
  std::map<std::string, std::string> names_;  // for diarised speakers, by their folded ids
  std::optional<size_t> speaker_ = sheet_.find(&Columns::speaker);
  std::optional<size_t> text_ = sheet_.find(&Columns::line);
  std::optional<size_t> game_ = sheet_.find(&Columns::game);
  std::optional<size_t> split_ = sheet_.find(&Columns::split);
  std::optional<size_t> event_ = sheet_.find(&Columns::event);
  std::optional<size_t> targets_ = sheet_.find(&Columns::targets);
  std::optional<size_t> outcome_ = sheet_.find(&Columns::outcome);
  std::optional<size_t> channel_ = sheet_.find(&Columns::channel);
  std::optional<size_t> team_ = sheet_.find(&Columns::team);
  std::optional<size_t> role_ = sheet_.find(&Columns::role);
  std::optional<size_t> exported_id_ = sheet_.column("masked_line") ? sheet_.column("line_id") : std::nullopt;
  std::vector<Game> games_;
  std::map<std::string, Draft> drafts_;
  size_t carried_ = 0;
};

}  // namespace

double parse_state_number(std::string_view cell, const std::string& what) {
  const std::string unsigned_word = lower(cell.substr(cell.find_first_of("+-") == 0 ? 1 : 0));
  if (is_missing(cell) || unsigned_word == "inf" || unsigned_word == "infinity") return NAN;
  const auto value = parse_number(replace_all(cell.substr(cell.starts_with('+') ? 1 : 0), ",", "."));
  if (!value) refuse("{} is {}; expected a number or an empty cell", what, quote(cell));
  const size_t comma = cell.find(',');
  if (comma != std::string_view::npos && comma + 4 == cell.size() && std::abs(*value) >= 1) {
    refuse("{} is {}, where the comma may mark thousands or decimals; write it with a decimal point, or with nothing",
           what, quote(cell));
  }
  constexpr double kLargest = 1e30;  // beyond it lie only the extremes of a float, which stand for "no data"
  return std::abs(*value) > kLargest ? NAN : *value;
}

std::vector<Game> sheet_games(const Sheet& sheet, const Schema& schema) {
  for (const std::string& text : sheet.notes) note("{}: {}", sheet.name(), text);
  if (sheet.rows().empty()) refuse("{} has a header and no lines; add some, or remove the file", sheet.name());
  const auto text = sheet.find(&Columns::line);
  if (std::ranges::all_of(sheet.rows(), [&](const Csv::Row& row) { return row[text].empty(); })) {
    refuse("{}: {} is empty in every row; fill it, or name the column of the words under corpus.columns", sheet.name(),
           schema.columns.line);
  }
  return GameReader(sheet, schema).read();
}

std::vector<Game> read_transcripts(const fs::path& path, const Schema& schema) {
  return sheet_games(read_sheet(path, schema), schema);
}

Game read_transcript(const fs::path& path, const Schema& schema) {
  std::vector<Game> games = read_transcripts(path, schema);
  if (games.size() > 1) refuse("{} holds {} games; expected one", path.string(), games.size());
  return std::move(games.front());
}

std::string transcript_csv(const Game& game, const Schema& schema) {
  std::string csv = csv_row({"Timestamp", "Speaker", "Line", "true_category", "Truthfulness"});
  for (size_t i = 0; i < game.table.lines.size(); ++i) {
    const Line& line = game.table.lines[i];
    csv += csv_row({line.timestamp, line.speaker, line.text, format_strategies(game.labels[i].strategies, schema),
                    format_veracity(game.labels[i].veracity, schema)});
  }
  return csv;
}

}  // namespace miva
