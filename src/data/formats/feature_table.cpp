#include "data/formats/feature_table.h"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/csv.h"
#include "base/text.h"
#include "data/formats/arrays.h"
#include "data/formats/transcript.h"
#include "data/labels.h"
#include "data/timestamps.h"

namespace miva {
namespace {

// What each column of a CSV file is for. It knows those that OpenFace, py-feat, openSMILE and pandas add to features.
class FeatureColumns {
 public:
  FeatureColumns(std::vector<std::string> header, const Schema& schema) : titles(std::move(header)) {
    std::ranges::transform(titles, std::back_inserter(keys_), snake_case);
    start = find({"timestamp", "start", "start_time", "time", "frametime", "approx_time"});
    end = find({"end", "end_time"});
    speaker = find({snake_case(schema.columns.speaker), "speaker"});
    frame = find({"frame"});
    face = find({"face_id"});
    line = find({snake_case(schema.columns.line), "line"});
    success = find({"success"});
    has_whole_seconds = start && keys_[*start] == "approx_time";

    const Columns& own = schema.columns;
    for (const std::string& title : {own.truthfulness, own.strategies, own.team, own.role})
      labels_.insert(snake_case(title));
    for (const std::string& title : schema.strategies) labels_.insert(snake_case(title));
    labels_.erase("");
    for (const std::string& title : {own.game, own.line, own.split}) bookkeeping_.insert(snake_case(title));
    if (success) bookkeeping_.insert("confidence");  // OpenFace's, in having found a face
  }

  // The columns that `patterns` name, or all the features if there are none.
  std::vector<size_t> choose(const std::vector<std::string>& patterns, const std::string& place) const {
    std::vector<size_t> chosen;
    for (const std::string& pattern : patterns.empty() ? std::vector<std::string>{"*"} : patterns) {
      const std::vector<size_t> found = matching(pattern, place);
      if (found.empty() && patterns.empty()) refuse("{} has no column of features; add some", place);
      if (found.empty()) refuse("{} has no column {}; add it to every file of the modality", place, quote(pattern));
      std::ranges::copy_if(found, std::back_inserter(chosen),
                           [&](size_t column) { return std::ranges::count(chosen, column) == 0; });
    }
    return chosen;
  }

  bool is_feature(size_t column) const {
    const std::string& key = keys_[column];
    const bool has_other_use = column == start || column == end || column == speaker;
    // py-feat's Identity columns tell who the person is, which a model must not learn.
    const bool is_identity = key == "identity" || key.starts_with("identity_");
    return !has_other_use && !is_identity && !labels_.contains(key) && !bookkeeping_.contains(key) &&
           !key.starts_with("unnamed:");
  }

  std::vector<std::string> titles;
  std::optional<size_t> start;
  std::optional<size_t> end;
  std::optional<size_t> speaker;
  std::optional<size_t> frame;
  std::optional<size_t> face;
  std::optional<size_t> line;
  std::optional<size_t> success;
  bool has_whole_seconds = false;  // each row lies somewhere in the second that it names

 private:
  std::optional<size_t> find(const std::vector<std::string>& wanted) const {
    for (const std::string& key : wanted) {
      const auto found = std::ranges::find(keys_, key);
      if (!key.empty() && found != keys_.end()) return found - keys_.begin();
    }
    return std::nullopt;
  }

  std::vector<size_t> matching(const std::string& pattern, const std::string& place) const {
    if (const auto exact = std::ranges::find(titles, pattern); exact != titles.end()) {
      const size_t column = exact - titles.begin();
      if (labels_.contains(keys_[column]))
        refuse("{}: {} holds labels, which are no input; leave it out", place, pattern);
      return {column};
    }
    const std::string escaped = replace_all(pattern, "[", "\\[");  // openSMILE's names have brackets
    std::vector<size_t> found;
    for (size_t column = 0; column < titles.size(); ++column) {
      if (!is_feature(column) || ::fnmatch(escaped.c_str(), titles[column].c_str(), 0) != 0) continue;
      if (std::ranges::count(titles, titles[column]) > 1)
        refuse("{}: two columns are called {}; rename one", place, quote(titles[column]));
      found.push_back(column);
    }
    return found;
  }

  std::vector<std::string> keys_;
  std::set<std::string> labels_ = {"truthfulness", "true_category", "explanation",  "veracity",
                                   "label",        "labels",        "target",       "is_lie",
                                   "lie",          "deceptive",     "is_deceptive", "deception"};
  std::set<std::string> bookkeeping_ = {"",        "index",     "frame",   "frameindex", "face_id",   "success",
                                        "input",   "file",      "name",    "facescore",  "time",      "approx_time",
                                        "game_id", "line",      "line_id", "rec_id",     "utterance", "text",
                                        "game",    "timestamp", "start",   "end",        "speaker"};
};

// numpy.savetxt writes no header, and pandas writes 0, 1, 2... for columns that have no names.
bool is_row_of_values(const std::vector<std::string>& cells) {
  const auto is_value = [](const std::string& cell) { return parse_number(cell) || lower(cell) == "nan"; };
  bool counts_from_zero = true;
  for (size_t i = 0; i < cells.size(); ++i) counts_from_zero = counts_from_zero && cells[i] == std::to_string(i);
  return std::ranges::all_of(cells, is_value) && !counts_from_zero;
}

class FeatureCsvReader {
 public:
  FeatureCsvReader(const std::vector<std::string>& header, bool has_names, const std::vector<std::string>& patterns,
                   const Schema& schema, std::string place)
      : place_(std::move(place)),
        columns_(header, schema),
        chosen_(columns_.choose(has_names ? patterns : std::vector<std::string>(), place_)) {
    table.width = chosen_.size();
    if (!has_names) return;
    for (const size_t column : chosen_) table.names.push_back(header[column]);
    for (size_t column = 0; patterns.empty() && column < header.size(); ++column) {
      if (!columns_.is_feature(column) && !header[column].empty()) table.passed_over.push_back(header[column]);
    }
  }

  void add(const Csv::Row& row) {
    const size_t count = columns_.titles.size();
    const bool is_blank = row.cells.size() == 1 && row.cells[0].empty();
    if ((is_blank && count > 1) || row.cells == columns_.titles) return;  // files may have been joined
    if (row.cells.size() != count)
      refuse("{}, row {}: {} cells under {} columns; write the file again", place_, row.number, row.cells.size(),
             count);
    refuse_second_face(row);
    FeatureRow& read = table.rows.emplace_back(FeatureRow{.start = seconds_in(row, columns_.start),
                                                          .end = seconds_in(row, columns_.end),
                                                          .speaker = std::string(row[columns_.speaker]),
                                                          .text = std::string(row[columns_.line]),
                                                          .number = row.number});
    if (columns_.has_whole_seconds && read.start) read.end = *read.start + 1;
    // OpenFace writes zeros for a frame in which it found no face.
    const bool has_failed = columns_.success && value_in(row, *columns_.success) == 0;
    read.values.reserve(chosen_.size());
    for (const size_t column : chosen_) read.values.push_back(has_failed ? NAN : value_in(row, column));
  }

  FeatureTable table;

 private:
  float value_in(const Csv::Row& row, size_t column) const {
    const std::string& cell = row.cells[column];
    if (const auto number = parse_number(cell)) return static_cast<float>(*number);
    if (is_missing(cell)) return NAN;
    if (lower(cell) == "true") return 1;
    if (lower(cell) == "false") return 0;
    try {
      return static_cast<float>(
          parse_state_number(cell, fmt::format("{}, row {}: {}", place_, row.number, columns_.titles[column])));
    } catch (const InputError& error) {
      refuse("{}. If that column is no feature, list those that are in the modality's \"columns\"", error.what());
    }
  }

  std::optional<double> seconds_in(const Csv::Row& row, std::optional<size_t> column) const {
    const std::string_view cell = row[column];
    if (const auto number = parse_number(replace_all(cell, ",", "."))) return number;
    if (cell == "0 days") return 0;  // as pandas writes a duration of nothing
    if (is_missing(cell) || cell == "NaT") return std::nullopt;
    return parse_timestamp(cell, fmt::format("{}, row {}", place_, row.number));
  }

  void refuse_second_face(const Csv::Row& row) {
    if (columns_.speaker || !columns_.start) return;
    const std::string frame(row[columns_.frame]);
    const bool repeats_frame = !frame.empty() && frame == last_frame_;
    last_frame_ = frame;
    faces_.emplace(row[columns_.face]);
    if (!repeats_frame && faces_.size() == 1) return;
    refuse("{}, row {}: the file has several faces; add a Speaker column that says whose each row is", place_,
           row.number);
  }

  std::string place_;
  FeatureColumns columns_;
  std::vector<size_t> chosen_;
  std::string last_frame_;
  std::set<std::string> faces_;
};

FeatureTable table_of_array(NumberArray array) {
  FeatureTable table{.width = array.rows.front().size()};
  for (int number = 1; std::vector<float>& values : array.rows)
    table.rows.push_back({.values = std::move(values), .number = number++});
  return table;
}

FeatureTable read_feature_tensors(const fs::path& path) {
  const MappedFile file(path);
  auto tensors = index_safetensors(file.bytes(), path);
  const auto times = tensors.extract("times");
  if (tensors.size() != 1)
    refuse("{} has {} tensors of features; save one, and perhaps one called \"times\"", path.string(), tensors.size());
  FeatureTable table = table_of_array(read_array(tensors.begin()->second, path));
  if (times.empty()) return table;
  const NumberArray seconds = read_array(times.mapped(), path);
  if (seconds.rows.size() != table.rows.size() || seconds.rows.front().size() != 1)
    refuse("{}: \"times\" must have one number for each of the {} rows", path.string(), table.rows.size());
  for (size_t i = 0; i < table.rows.size(); ++i) {
    if (std::isfinite(seconds.rows[i][0])) table.rows[i].start = seconds.rows[i][0];
  }
  return table;
}

}  // namespace

FeatureTable parse_feature_csv(std::string_view text, const std::string& place, const std::vector<std::string>& columns,
                               const Schema& schema) {
  if (text.starts_with("# ")) text.remove_prefix(2);  // as numpy.savetxt marks a header
  std::optional<FeatureCsvReader> reader;
  for_each_csv_row(text, place, [&](const Csv::Row& row) {
    if (reader) return reader->add(row);
    if (!is_row_of_values(row.cells)) {
      reader.emplace(row.cells, /*has_names=*/true, columns, schema, place);
      return;
    }
    std::vector<std::string> header;
    while (header.size() < row.cells.size()) header.push_back(fmt::format("column {}", header.size() + 1));
    reader.emplace(header, /*has_names=*/false, columns, schema, place).add(row);
  });
  if (!reader || reader->table.rows.empty())
    refuse("{} has no rows; write one for each line, or remove the file", place);
  return std::move(reader->table);
}

FeatureTable read_feature_table(const fs::path& path, const std::vector<std::string>& columns, const Schema& schema) {
  const std::string extension = lower(path.extension().string());
  if (extension == ".npy") return table_of_array(read_npy(path));
  if (extension == ".safetensors") return read_feature_tensors(path);
  return parse_feature_csv(read_text(path, schema.files.encoding), path, columns, schema);
}

}  // namespace miva
