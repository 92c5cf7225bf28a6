#include "data/corpus_options.h"

#include <set>

#include "base/json.h"
#include "base/text.h"
#include "data/corpus.h"

namespace miva {
namespace {

fs::path header_folder(const fs::path& input) {
  const fs::path folder = fs::is_directory(input) ? input : input.parent_path();
  const bool is_in_labels = fs::absolute(folder / "x").lexically_normal().parent_path().filename() == "labels";
  return is_in_labels && !is_there(folder / "corpus.json") ? (folder / "..").lexically_normal() : folder;
}

Json changes_from(const Json& usual, const Json& given) {
  Json changes = Json::object();
  for (const auto& [key, value] : given.items()) {
    const Json before = usual.value(key, Json());
    if (value != before) changes[key] = value.is_object() ? changes_from(before, value) : value;
  }
  return changes;
}

}  // namespace

void describe(Fields& fields, CorpusOptions& options) {
  fields.names("classes", options.classes);
  fields.names("strategies", options.strategies);
  fields.names("numbers", options.numbers);
  fields.list("roles", options.roles);
  fields.section("columns", options.columns);
  describe(fields, options.files);
}

CorpusOptions options_for(const fs::path& input, const CorpusOptions& given, CorpusOptions known) {
  const fs::path folder = header_folder(input);
  Json header = read_corpus_header(folder);
  for (const char* key : {"format", "version", "simulated", "labels"}) header.erase(key);
  Fields::read_all(header, (folder / "corpus.json").string(), known);
  Fields::read_all(changes_from(Fields::write_all(CorpusOptions()), Fields::write_all(given)), "the options", known);
  known.files.earlier_games = given.files.earlier_games;
  return known;
}

Schema schema_beside(const fs::path& input, Schema known, const CorpusOptions& given) {
  const CorpusOptions said = options_for(input, given, {.columns = known.columns});
  known.columns = said.columns;
  known.files = said.files;
  return known;
}

void refuse_unused_speakers(const std::vector<Game>& games, const FileOptions& given) {
  if (given.speakers.empty()) return;
  std::set<std::string> speakers;
  for (const Game& game : games) {
    for (const Line& line : game.table.lines) speakers.insert(line.speaker);
  }
  for (const auto& [id, name] : given.speakers) {
    if (speakers.contains(std::string(trim(name)))) continue;
    refuse("speakers names {}, who says no line; expected {}", quote(id), one_of({speakers.begin(), speakers.end()}));
  }
}

}  // namespace miva
